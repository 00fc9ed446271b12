package dev.holdfire.agent.integration.host.security;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.context.SecurityContext;

/**
 * Stands in for a context that Spring Security loads on demand, and shows it once the application
 * has loaded it. Loading may read a session from a store, or fire listeners.
 */
final class DeferredContext implements Supplier<SecurityContext> {
  private final Supplier<SecurityContext> loader;
  private final @Nullable SecurityContext replaced;
  private volatile @Nullable SecurityContext known;

  /**
   * Defers a context.
   *
   * @param replaced what was known of the thread's context before this one
   */
  DeferredContext(Supplier<SecurityContext> loader, @Nullable SecurityContext replaced) {
    this.loader = loader;
    this.replaced = replaced;
  }

  @Override
  public SecurityContext get() {
    SecurityContext loaded = loader.get();
    known = loaded;
    return loaded;
  }

  /** Null while it is not loaded. */
  @Nullable SecurityContext peek() {
    return known;
  }

  /** For a caller that knows what loading would give. */
  void willGive(@Nullable SecurityContext context) {
    known = context;
  }

  void willGiveTheReplaced() {
    willGive(replaced);
  }
}
