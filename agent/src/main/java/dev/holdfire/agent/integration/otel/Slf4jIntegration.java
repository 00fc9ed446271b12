package dev.holdfire.agent.integration.otel;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.telemetry.joined.Slf4jCopies;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;
import net.bytebuddy.asm.Advice;

/** Reports that the application uses SLF4J, and that Spring Boot has configured it. */
final class Slf4jIntegration implements Integration {
  private static final String BOOT_LISTENER =
      "org.springframework.boot.context.logging.LoggingApplicationListener";

  @Override
  public IntegrationName name() {
    return IntegrationName.SLF4J;
  }

  @Override
  public String library() {
    return "SLF4J";
  }

  @Override
  public boolean isAuxiliary() {
    return true;
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(Slf4jCopies.FACTORY, named("getILoggerFactory"), Used.class),
        Hook.optional(new Hook.Around(BOOT_LISTENER, named("initialize"), SetUp.class)));
  }

  static final class Used {
    private Used() {}

    @Advice.OnMethodExit(inline = false, suppress = Throwable.class)
    static void exit(@Advice.Origin Class<?> factory) {
      Slf4jCopies.inUse(factory);
    }
  }

  static final class SetUp {
    private SetUp() {}

    @Advice.OnMethodExit(inline = false, suppress = Throwable.class)
    static void exit() {
      Slf4jCopies.setUp();
    }
  }
}
