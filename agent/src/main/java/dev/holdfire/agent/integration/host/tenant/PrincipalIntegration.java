package dev.holdfire.agent.integration.host.tenant;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/**
 * Spring Security's {@code SecurityContextHolder}. The hooks only show that it is in use: the first
 * when it is set up, the second if that was before the agent was attached.
 */
public final class PrincipalIntegration implements Integration {
  private static final String PACKAGE = "org.springframework.security.core.context.";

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
            PACKAGE + "SecurityContextImpl", named("getAuthentication"), PrincipalAdvice.class));
  }
}
