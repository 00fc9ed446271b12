package dev.holdfire.agent.integration.host.served;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import java.util.List;
import java.util.Set;

/** The places where Spring itself would take a refusal, though the application has no handler. */
public final class SpringWebIntegration extends ServerIntegration {
  private static final String DISCONNECTS = "org.springframework.web.util.DisconnectedClientHelper";

  public SpringWebIntegration() {
    super(IntegrationName.SPRING_WEB, "Spring's handling of a refused request");
  }

  @Override
  public Set<String> optionalTypes() {
    return Set.of(DISCONNECTS);
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(
            DISCONNECTS, named("isClientDisconnectedException"), DisconnectAdvice.class),
        new Hook.Around(
            "org.springframework.boot.web.servlet.support.ErrorPageFilter",
            named("handleException"),
            ErrorPageFilterAdvice.class));
  }
}
