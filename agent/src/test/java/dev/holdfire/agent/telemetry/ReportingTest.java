package dev.holdfire.agent.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.holdfire.Outcome;
import dev.holdfire.agent.CapturedLog;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.Attempt;
import dev.holdfire.agent.engine.Decision;
import dev.holdfire.agent.engine.Stop;
import dev.holdfire.agent.engine.Tool;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ReportingTest {
  @RegisterExtension final CapturedLog log = new CapturedLog();

  @Test
  void aFaultInExportStaysInTheLog() {
    SpanSink broken =
        new SpanSink() {
          @Override
          public boolean isOn() {
            return true;
          }

          @Override
          public void accept(RecordedSpan span) {
            throw new NoClassDefFoundError();
          }
        };
    Settings settings = Settings.read("", new Properties(), Map.of());
    Tool tool = new Tool.Builder(settings, Tool.Kind.MUTATING, "send", "Mail#send()").build();
    Attempt attempt = new Attempt(tool, UUID.randomUUID(), 1, Decision.RUN_NEW, null, null);
    Reporting reporting = new Reporting(broken, true);

    reporting
        .start(attempt, new Object[0], null, null)
        .end(attempt, null, Outcome.APPLIED, "result", null);
    reporting.stopped(new Stop(attempt, Stop.Reason.WRITE_BEGAN), "library", null);

    assertThat(log.text().lines())
        .hasSize(2)
        .allMatch(line -> line.contains("NoClassDefFoundError"));
  }

  @Test
  void theBundledLoggerHasEveryMethodThatBundledLibrariesCall() throws Exception {
    List<JavaMethodCall> calls =
        new ClassFileImporter()
            .importPackages("io.opentelemetry", "okhttp3", "okio").stream()
                .flatMap(type -> type.getMethodCallsFromSelf().stream())
                .filter(call -> call.getTargetOwner().isEquivalentTo(Logger.class))
                .toList();

    assertThat(calls).isNotEmpty();
    for (JavaMethodCall call : calls) {
      Class<?>[] parameters =
          call.getTarget().resolveMember().orElseThrow().reflect().getParameterTypes();
      assertThat(BundledLogger.class.getMethod(call.getName(), parameters)).isNotNull();
    }
  }
}
