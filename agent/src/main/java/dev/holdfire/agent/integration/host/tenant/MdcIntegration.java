package dev.holdfire.agent.integration.host.tenant;

import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/** SLF4J's {@code MDC} and Log4j's {@code ThreadContext}, either of which may feed the other. */
public final class MdcIntegration implements Integration {
  @Override
  public IntegrationName name() {
    return IntegrationName.MDC;
  }

  @Override
  public String library() {
    return "SLF4J or Log4j MDC";
  }

  @Override
  public boolean isAuxiliary() {
    return true;
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around("org.slf4j.MDC", namedOneOf("put", "setContextMap"), Slf4jAdvice.class),
        new Hook.Around(
            "org.apache.logging.log4j.ThreadContext",
            namedOneOf("put", "putAll", "putIfNull"),
            Log4jAdvice.class));
  }
}
