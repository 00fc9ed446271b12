package dev.holdfire.agent.engine.policy;

import dev.holdfire.Outcome;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.evidence.Observations;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Evidence;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Origin;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.function.Consumer;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.DynamicTest;

/** The values that the tables' rows are made of. */
final class Samples {
  static final long MINUTE = Duration.ofMinutes(1).toNanos();
  static final long NOW = 5 * MINUTE;
  static final Digest ARGUMENTS = Digest.of("arguments");
  static final Tool WRITE = tool(Tool.Kind.MUTATING).build();
  static final Tool IDEMPOTENT = tool(Tool.Kind.IDEMPOTENT).build();
  static final Tool READ = tool(Tool.Kind.READ_ONLY).build();
  static final Tool UNCLASSIFIED = tool(Tool.Kind.UNCLASSIFIED).build();

  private Samples() {}

  static Tool.Builder tool(Tool.Kind kind) {
    return new Tool.Builder(
        Settings.read("", new Properties(), Map.of()), kind, "tool", "Tools#" + kind);
  }

  static Attempt attempt(Tool tool) {
    return Attempt.first(tool, UUID.randomUUID(), Decision.RUN_NEW);
  }

  static Entry running(Digest boundArguments, long replayFor) {
    Origin.Windows windows = new Origin.Windows(10 * MINUTE, 10 * MINUTE, replayFor);
    return new Entry(
        new Origin(UUID.randomUUID(), "tool", boundArguments, null, windows, List.of()),
        1,
        true,
        false,
        null);
  }

  static Entry running() {
    return running(null, 0);
  }

  /** It ended a minute ago. */
  static Entry ended(Entry running, Outcome outcome) {
    return running.endedWith(Ending.of(outcome, NOW - MINUTE, Held.NOTHING));
  }

  static Entry ended(Outcome outcome) {
    return ended(running(), outcome);
  }

  static Entry keyed(Outcome outcome) {
    return ended(running(ARGUMENTS, 10 * MINUTE), outcome);
  }

  static Evidence seen(Consumer<Observations> body) {
    Observations observations = new Observations();
    body.accept(observations);
    return observations.evidence(false);
  }

  static <T> DynamicTest row(String name, T actual, T expected) {
    return DynamicTest.dynamicTest(
        name, () -> Assertions.assertThat(actual).as(name).isEqualTo(expected));
  }
}
