package dev.holdfire.agent.integration.host.security;

import dev.holdfire.agent.config.ScopeFrom;
import dev.holdfire.agent.engine.frame.CallerSource;
import dev.holdfire.agent.engine.frame.Callers;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;

/** Reads the name of the thread's authentication. */
final class PrincipalAdvice implements CallerSource {
  private static final PrincipalAdvice SOURCE = new PrincipalAdvice();

  static {
    Callers.readFrom(SOURCE);
  }

  private final boolean loadsAhead = Principals.loadAhead();

  /** Linking it initialises this class, which is all that it is for. */
  @Advice.OnMethodExit(inline = false)
  static void exit() {}

  @Override
  public ScopeFrom answers() {
    return ScopeFrom.PRINCIPAL;
  }

  @Override
  public @Nullable String name(boolean isForCall) {
    ContextStore store = ContextStore.current();
    SecurityContext known = store.peek();
    return Principals.nameIn(known == null && (isForCall || loadsAhead) ? store.load() : known);
  }

  @Override
  public @Nullable Authentication stamp() {
    ContextStore store = ContextStore.current();
    SecurityContext known = store.peek();
    // A stamp is asked for only after a name, so a context that cannot be peeked at is loaded.
    SecurityContext context = known != null ? known : store.load();
    return context == null ? null : context.getAuthentication();
  }

  /** Every thread has the context of the global strategy, and none may clear it. */
  @Override
  public @Nullable Authentication current() {
    return ContextStore.current().isGlobal() ? null : stamp();
  }

  @Override
  public Runnable enter(Object current) {
    SecurityContext context = SecurityContextHolder.createEmptyContext();
    context.setAuthentication((Authentication) current);
    SecurityContextHolder.setContext(context);
    return SecurityContextHolder::clearContext;
  }
}
