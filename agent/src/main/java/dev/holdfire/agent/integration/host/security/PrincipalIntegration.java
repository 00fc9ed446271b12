package dev.holdfire.agent.integration.host.security;

import static dev.holdfire.agent.weave.hook.Hook.When.AFTER;
import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/**
 * Spring Security's {@code SecurityContextHolder}. The first two hooks only show that it is in use:
 * one when it is set up, the other if that was before the agent was attached. The rest tell whether
 * a thread's context is loaded.
 */
public final class PrincipalIntegration implements Integration {
  static final String PACKAGE = "org.springframework.security.core.context.";

  @Override
  public IntegrationName name() {
    return IntegrationName.SPRING_SECURITY;
  }

  @Override
  public String library() {
    return "Spring Security";
  }

  @Override
  public boolean isAuxiliary() {
    return true;
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(
            PACKAGE + "SecurityContextHolder", named("initialize"), PrincipalAdvice.class),
        new Hook.Around(
            PACKAGE + "SecurityContextImpl", named("getAuthentication"), PrincipalAdvice.class),
        deferring("ThreadLocalSecurityContextHolderStrategy"),
        deferring("InheritableThreadLocalSecurityContextHolderStrategy"),
        Hook.optional(
            new Hook.Around(
                PACKAGE + "ListeningSecurityContextHolderStrategy",
                named("setContext"),
                DeferringAdvice.Given.class)),
        Hook.optional(
            new Hook.AtCall(
                "org.springframework.security.web.authentication.AnonymousAuthenticationFilter",
                named("doFilter"),
                AFTER,
                "setDeferredContext",
                DeferringAdvice.class,
                "anonymousByDefault")));
  }

  /** Versions before 5.8 defer no context. */
  private static Hook deferring(String strategy) {
    return Hook.optional(
        new Hook.Around(PACKAGE + strategy, named("setDeferredContext"), DeferringAdvice.class));
  }
}
