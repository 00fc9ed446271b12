package dev.holdfire.agent.integration.host.served;

import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import java.util.List;

/** Spring WebFlux, on any server. */
public final class WebFluxIntegration extends ServerIntegration {
  private static final String ADAPTER =
      "org.springframework.web.server.adapter.HttpWebHandlerAdapter";

  public WebFluxIntegration() {
    super(IntegrationName.SPRING_WEB, "Spring WebFlux");
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(ADAPTER, named("handle").and(takesArguments(2)), WebFluxAdvice.class),
        new Hook.Around(ADAPTER, named("handleUnresolvedError"), WebFluxAdvice.Unhandled.class),
        bootsErrorPage("autoconfigure.web.reactive"),
        bootsErrorPage("webflux.autoconfigure"));
  }

  /** Boot 3 and Boot 4 have it in different packages. */
  private static Hook bootsErrorPage(String inPackage) {
    return new Hook.Around(
        "org.springframework.boot." + inPackage + ".error.AbstractErrorWebExceptionHandler",
        named("handle"),
        WebFluxAdvice.Unhandled.class);
  }
}
