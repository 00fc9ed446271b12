package dev.holdfire.agent.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.CapturedLog;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Stop;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.ledger.memory.MemoryLedger;
import dev.holdfire.agent.telemetry.signal.Attribute;
import dev.holdfire.agent.telemetry.signal.Metric;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CountsTest {
  private static final Settings OBSERVE = Settings.read("mode=observe", new Properties(), Map.of());

  @RegisterExtension final CapturedLog log = new CapturedLog();
  private final Counts counts = new Counts(new MemoryLedger(1_000, () -> 0), () -> {});

  @Test
  void toolsPastTheLimitShareOneSeriesAndAreStillCounted() {
    for (int i = 0; i < 3 * Counts.MAX_TOOLS; i++) {
      counts.attempt(attempt(i + "x".repeat(5_000), Decision.RUN_NEW), null);
    }

    List<Metric.Series> series = counts.metrics.get(0).series();
    assertThat(series)
        .hasSize(Counts.MAX_TOOLS + 1)
        .allMatch(one -> one.attributes().get(Attribute.TOOL).length() <= 200);
    Metric.Series last = series.get(Counts.MAX_TOOLS);
    assertThat(last.attributes()).containsEntry(Attribute.TOOL, Counts.OTHER_TOOLS);
    assertThat(last.read()).hasValue(2L * Counts.MAX_TOOLS);
    assertThat(log.text().lines()).singleElement().asString().contains("counted as _OTHER");
  }

  @Test
  void theTableCountsAResendInsideAToolAndEscapesNames() {
    Attempt sent = attempt("se\nnd", Decision.RUN_NEW);
    counts.stop(new Stop(sent, Stop.Reason.INSIDE_WRITE), "okhttp");
    counts.attempt(sent, null);
    counts.attempt(attempt("se\nnd", Decision.REFUSE_IN_DOUBT), "caller");
    counts.attempt(attempt("look", Decision.REFUSE_AT_CAP), null);

    assertThat(ObserveTable.lines(counts.tools()))
        .containsExactly(
            "Observe mode let 2 duplicate writes run.",
            "TOOL        CALLS  PAST CAP  DUPLICATES  RETRY SOURCE",
            "se" + '\\' + "u000and      2         0           2  caller (1), okhttp (1)",
            "look            1         1           0");
  }

  private static Attempt attempt(String name, Decision decision) {
    Tool tool = new Tool.Builder(OBSERVE, Tool.Kind.MUTATING, name, name).build();
    return new Attempt(tool, UUID.randomUUID(), 1, decision, null, null);
  }
}
