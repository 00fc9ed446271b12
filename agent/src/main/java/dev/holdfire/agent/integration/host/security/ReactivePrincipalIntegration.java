package dev.holdfire.agent.integration.host.security;

import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/**
 * Spring Security's {@code ReactiveSecurityContextHolder}. The hook only shows that it is in use.
 * Reactor's integration then follows the user through each subscription.
 */
public final class ReactivePrincipalIntegration implements Integration {
  @Override
  public IntegrationName name() {
    return IntegrationName.SPRING_SECURITY;
  }

  @Override
  public String library() {
    return "Reactive Spring Security";
  }

  @Override
  public boolean isAuxiliary() {
    return true;
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(
            PrincipalIntegration.PACKAGE + "ReactiveSecurityContextHolder",
            namedOneOf("withSecurityContext", "getContext"),
            ReactivePrincipalAdvice.class));
  }
}
