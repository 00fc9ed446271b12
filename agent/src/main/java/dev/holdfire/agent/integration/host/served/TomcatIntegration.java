package dev.holdfire.agent.integration.host.served;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import java.util.List;

/** Tomcat. The advice uses no type of the servlet API, so it fits both of that API's packages. */
public final class TomcatIntegration extends ServerIntegration {
  private static final String CATALINA = "org.apache.catalina.";

  public TomcatIntegration() {
    super(IntegrationName.TOMCAT, "Tomcat");
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(CATALINA + "core.StandardEngineValve", named("invoke"), TomcatAdvice.class),
        new Hook.Around(
            CATALINA + "connector.CoyoteAdapter",
            named("asyncDispatch"),
            TomcatAdvice.Resuming.class),
        new Hook.Around(CATALINA + "core.AsyncContextImpl", named("start"), AsyncStartAdvice.class),
        new Hook.Around(
            CATALINA + "core.StandardHostValve", named("throwable"), TomcatAdvice.Unhandled.class),
        new Hook.Around(
            "org.apache.coyote.Response", named("setCommitted"), TomcatAdvice.Committing.class),
        new Hook.Around(
            CATALINA + "connector.Request", named("recycle"), TomcatAdvice.Recycling.class));
  }
}
