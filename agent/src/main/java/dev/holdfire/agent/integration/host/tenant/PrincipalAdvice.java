package dev.holdfire.agent.integration.host.tenant;

import dev.holdfire.agent.config.ScopeFrom;
import dev.holdfire.agent.engine.frame.CallerSource;
import dev.holdfire.agent.engine.frame.Callers;
import dev.holdfire.agent.heap.Classes;
import java.lang.reflect.Field;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;
import org.springframework.security.authentication.AnonymousAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolderStrategy;

/** Reads the name of the thread's authentication. */
final class PrincipalAdvice implements CallerSource {
  private static final PrincipalAdvice SOURCE = new PrincipalAdvice();

  static {
    Callers.readFrom(SOURCE);
  }

  private volatile @Nullable Store store;

  /**
   * Asking a strategy for a context that is not there makes one, which an inheritable strategy
   * would then share among threads. So its thread-local, if it has one, is looked at first.
   */
  private record Store(SecurityContextHolderStrategy strategy, @Nullable ThreadLocal<?> contexts) {
    @Nullable Authentication authentication() {
      return contexts != null && contexts.get() == null
          ? null
          : strategy.getContext().getAuthentication();
    }
  }

  /** Linking it initialises this class, which is all that it is for. */
  @Advice.OnMethodExit(inline = false)
  static void exit() {}

  private static @Nullable ThreadLocal<?> threadLocalOf(Class<?> strategy) {
    if (!strategy.getPackageName().equals(SecurityContextHolder.class.getPackageName())) {
      return null;
    }
    try {
      Field field = Classes.open(strategy.getDeclaredField("contextHolder"), strategy);
      return field.get(null) instanceof ThreadLocal<?> contexts ? contexts : null;
    } catch (ReflectiveOperationException hasNone) {
      return null;
    }
  }

  @Override
  public ScopeFrom answers() {
    return ScopeFrom.PRINCIPAL;
  }

  @Override
  public @Nullable String name(boolean isForCall) {
    Authentication user = stamp();
    return user == null || user instanceof AnonymousAuthenticationToken ? null : user.getName();
  }

  @Override
  public @Nullable Authentication stamp() {
    SecurityContextHolderStrategy strategy = SecurityContextHolder.getContextHolderStrategy();
    Store known = store;
    if (known == null || known.strategy != strategy) {
      known = new Store(strategy, threadLocalOf(strategy.getClass()));
      store = known;
    }
    return known.authentication();
  }
}
