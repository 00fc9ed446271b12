package dev.holdfire.agent.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Outcome;
import dev.holdfire.agent.CapturedLog;
import dev.holdfire.agent.config.Rule;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.Conclusion;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Evidence;
import dev.holdfire.agent.engine.model.HarmlessStep;
import dev.holdfire.agent.engine.model.InnerTransactions;
import dev.holdfire.agent.engine.model.Stop;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.ledger.Reason;
import dev.holdfire.agent.ledger.memory.MemoryLedger;
import dev.holdfire.agent.telemetry.signal.Attribute;
import dev.holdfire.agent.telemetry.signal.Metric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class CountsTest {
  private static final Settings OBSERVE = Settings.read("mode=observe", new Properties(), Map.of());
  private static final Conclusion APPLIED =
      new Conclusion(Outcome.APPLIED, null, false, false, false);
  private static final Conclusion LOST =
      new Conclusion(Outcome.UNKNOWN, Reason.LOST_ANSWER, true, true, false);

  @RegisterExtension final CapturedLog log = new CapturedLog();
  private final Counts counts = new Counts(new MemoryLedger(1_000, () -> 0), () -> {});

  @Test
  void toolsPastTheLimitShareOneSeriesAndAreStillCounted() {
    for (int i = 0; i < 3 * Counts.MAX_TOOLS; i++) {
      count(attempt(i + "x".repeat(5_000), Decision.RUN_NEW), APPLIED, null);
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
    count(sent, APPLIED, null);
    count(attempt("se\nnd", Decision.REFUSE_IN_DOUBT), APPLIED, "caller");
    count(attempt("look", Decision.REFUSE_AT_CAP), APPLIED, null);

    assertThat(ObserveTable.lines(counts.observed()))
        .containsExactly(
            "Observe mode let 2 duplicate writes run.",
            "TOOL        CALLS  PAST CAP  DUPLICATES  RETRY SOURCE",
            "se" + '\\' + "u000and      2         0           2  caller (1), okhttp (1)",
            "look            1         1           0");
  }

  @Test
  void outcomesStartAtZeroAndCountOnlyTheAttemptsThatRan() {
    Tool pay =
        new Tool.Builder(OBSERVE, Tool.Kind.MUTATING, "pay", "pay")
            .mode(Settings.Mode.ENFORCE)
            .build();
    counts.expect("pay");
    assertThat(read("holdfire.outcomes"))
        .containsExactly("pay applied=0", "pay unknown lost_answer=0");
    assertThat(read("holdfire.calls.in_doubt")).containsExactly("pay=0");

    counts.attempt(Attempt.first(pay, UUID.randomUUID(), Decision.RUN_NEW), APPLIED, null);
    counts.attempt(Attempt.first(pay, UUID.randomUUID(), Decision.RUN_NEW), LOST, null);
    counts.attempt(Attempt.first(pay, UUID.randomUUID(), Decision.REFUSE_IN_DOUBT), LOST, null);

    assertThat(read("holdfire.outcomes"))
        .containsExactly("pay applied=1", "pay unknown lost_answer=1");
    assertThat(read("holdfire.attempts")).containsExactly("pay ran=2", "pay refused=1");
  }

  @Test
  void theProposedSettingsCanBeReadAndOnlyCommentsWeakenAGuard(@TempDir Path folder)
      throws IOException {
    Evidence wrote = evidence(new Evidence.Activity(true, true, null, null));
    Evidence read = evidence(new Evidence.Activity(false, false, HarmlessStep.READ, null));
    observeUnclassified("send", wrote);
    observeUnclassified("send", read);
    observeUnclassified("search", read);
    observeUnclassified("think", Evidence.NONE);
    observeUnclassified("x.mode=off\nholdfire.tool.y", wrote);
    counts
        .observed("pay")
        .attempt(
            attempt("pay", Decision.REFUSE_AT_CAP),
            new Conclusion(Outcome.UNKNOWN, Reason.NOTHING_SEEN, false, true, false),
            Evidence.NONE,
            new IllegalArgumentException());

    List<String> lines = ObservedSettings.lines(counts.observed());

    assertThat(lines)
        .contains(
            "# holdfire.read-only=tool:search",
            "# holdfire.tool.pay.max-attempts=1",
            "# holdfire.tool.pay.not-applied-on=java.lang.IllegalArgumentException")
        .filteredOn(line -> !line.startsWith("#"))
        .containsExactly(
            "holdfire.mutating=tool:send",
            "holdfire.mutating=tool:think",
            "holdfire.tool.pay.mode=enforce",
            "holdfire.tool.search.mode=enforce",
            "holdfire.tool.send.mode=enforce",
            "holdfire.tool.think.mode=enforce");
    Path file = Files.write(folder.resolve("pasted"), lines);
    Settings pasted = Settings.read("config=" + file, new Properties(), Map.of());
    assertThat(pasted.ruleForTool("send")).isEqualTo(Rule.Kind.MUTATING);
    assertThat(pasted.ruleForTool("think")).isEqualTo(Rule.Kind.MUTATING);
    assertThat(pasted.toolOptions("x").mode()).isNull();
  }

  private void observeUnclassified(String name, Evidence evidence) {
    Tool tool = new Tool.Builder(OBSERVE, Tool.Kind.UNCLASSIFIED, name, name).build();
    Attempt attempt = Attempt.first(tool, UUID.randomUUID(), Decision.RUN_NEW);
    counts.observed(name).attempt(attempt, APPLIED, evidence, null);
  }

  private static Evidence evidence(Evidence.Activity activity) {
    return new Evidence(null, false, null, false, false, false, InnerTransactions.NONE, activity);
  }

  private List<String> read(String name) {
    return counts.metrics.stream()
        .filter(metric -> metric.name().equals(name))
        .flatMap(metric -> metric.series().stream())
        .map(one -> String.join(" ", one.attributes().values()) + "=" + one.read().orElseThrow())
        .toList();
  }

  private void count(Attempt attempt, Conclusion conclusion, String duplicatedBy) {
    counts.attempt(attempt, conclusion, duplicatedBy);
    counts.observed(attempt.tool().name()).attempt(attempt, conclusion, Evidence.NONE, null);
  }

  private static Attempt attempt(String name, Decision decision) {
    Tool tool = new Tool.Builder(OBSERVE, Tool.Kind.MUTATING, name, name).build();
    return new Attempt(tool, UUID.randomUUID(), 1, decision, null, null);
  }
}
