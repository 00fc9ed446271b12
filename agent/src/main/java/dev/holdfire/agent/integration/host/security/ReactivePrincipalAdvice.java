package dev.holdfire.agent.integration.host.security;

import dev.holdfire.agent.integration.reactive.reactor.ContextUser;
import net.bytebuddy.asm.Advice;
import org.springframework.security.core.context.SecurityContext;

/** Says how Spring Security keeps a user in Reactor's context. */
final class ReactivePrincipalAdvice {
  static {
    ContextUser.readFrom(
        new ContextUser.Library(
            SecurityContext.class,
            context -> Principals.nameIn((SecurityContext) context),
            Principals.loadAhead()));
  }

  private ReactivePrincipalAdvice() {}

  /** Linking it initialises this class, which is all that it is for. */
  @Advice.OnMethodExit(inline = false)
  static void exit() {}
}
