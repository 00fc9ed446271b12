package dev.holdfire.agent.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.holdfire.agent.CapturedLog;
import java.util.List;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BundledLoggerTest {
  @RegisterExtension final CapturedLog log = new CapturedLog();

  @Test
  void secretsInABadSettingAreNotLogged() {
    BundledLogger logger = BundledLogger.getLogger("io.opentelemetry.sdk");

    logger.warning("Invalid endpoint: http://me:s3cret@collector");
    logger.warning("Invalid map property: otel.exporter.otlp.headers=Authorization s3cret");
    logger.warning("Unexpected char 0x0a at 6 in api-key value: s3cret");
    BundledLogger.getLogger("org.postgresql.Driver").warning("Bad URL: ?password=s3cret");

    assertThat(log.text().lines()).hasSize(3).noneMatch(line -> line.contains("s3cret"));
  }

  @Test
  void theBundledLoggerHasEveryMethodThatBundledLibrariesCall() throws Exception {
    List<JavaMethodCall> calls =
        new ClassFileImporter()
            .importPackages("io.opentelemetry", "okhttp3", "okio", "zipkin2").stream()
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
