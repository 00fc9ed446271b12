package dev.holdfire.agent.integration.host.served;

import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import java.util.ArrayList;
import java.util.List;

/** Jetty 12: its own handlers, and servlets in its environments ee10 and ee11. */
public final class JettyIntegration extends ServerIntegration {
  private static final String JETTY = "org.eclipse.jetty.";

  public JettyIntegration() {
    super(IntegrationName.JETTY, "Jetty");
  }

  @Override
  public List<Hook> hooks() {
    List<Hook> hooks = new ArrayList<>();
    hooks.add(
        new Hook.Around(
            JETTY + "server.Server", named("handle").and(takesArguments(3)), JettyAdvice.class));
    hooks.add(unhandled(JETTY + "server.handler."));
    for (String servlets : List.of(JETTY + "ee10.servlet.", JETTY + "ee11.servlet.")) {
      hooks.add(
          new Hook.Around(
              servlets + "ServletChannel", named("handle"), JettyAdvice.Resuming.class));
      hooks.add(
          new Hook.Around(servlets + "AsyncContextState", named("start"), AsyncStartAdvice.class));
      hooks.add(unhandled(servlets));
    }
    return hooks;
  }

  private static Hook unhandled(String inPackage) {
    return new Hook.Around(
        inPackage + "ErrorHandler",
        named("handle").and(takesArguments(3)),
        JettyAdvice.Unhandled.class);
  }
}
