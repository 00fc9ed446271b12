package dev.holdfire.it.otel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.Holdfire;
import dev.holdfire.Mutating;
import dev.holdfire.it.harness.Collector;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.Waits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class RestartIT {
  @Test
  void theBundledSdkReportsAnEarlierRunsDoubtsThoughNoToolIsCalled(@TempDir Path folder)
      throws Exception {
    String ledger = "ledger=sqlite:" + folder.resolve("ledger.db");
    Jvm.on(Jdk.current()).withAgent(ledger).run(LeavesDoubts.class).succeeded();

    try (Collector collector = new Collector()) {
      Process idle =
          collector
              .exporting(Jdk.current())
              .env("OTEL_SERVICE_NAME", Run.CONFIGURED)
              .env("OTEL_METRIC_EXPORT_INTERVAL", "200")
              .withAgent(ledger)
              .start(Idle.class);
      try {
        Waits.until(() -> counts(collector).containsKey("holdfire.calls.in_doubt.age charge"));
      } finally {
        idle.destroyForcibly();
      }

      assertThat(counts(collector))
          .containsEntry("holdfire.calls.in_doubt charge", 2L)
          .containsEntry("holdfire.ledger.in_doubt", 2L)
          .containsEntry("holdfire.ledger.available", 1L)
          .containsEntry("holdfire.ledger.expired_in_doubt", 0L);
    }
  }

  @Test
  void aResetIsHarmlessWithoutTheAgent() {
    assertThat(Holdfire.isActive()).isFalse();
    assertThatNoException().isThrownBy(Holdfire::resetForTests);
  }

  private static Map<String, Long> counts(Collector collector) {
    return new Run(null, List.of(), collector.metrics()).countsOf(Run.CONFIGURED);
  }

  static final class LeavesDoubts {
    public static void main(String[] arguments) {
      assertThatThrownBy(() -> charge("1")).hasMessage("lost 1");
      assertThatThrownBy(() -> charge("2")).hasMessage("lost 2");
      assertThatThrownBy(Holdfire::resetForTests)
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("holdfire.ledger=memory");
    }

    @Mutating
    private static void charge(String order) {
      throw new IllegalStateException("lost " + order);
    }
  }

  static final class Idle {
    public static void main(String[] arguments) throws IOException {
      System.in.readAllBytes();
    }
  }
}
