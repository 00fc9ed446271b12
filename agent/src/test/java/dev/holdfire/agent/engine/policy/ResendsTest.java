package dev.holdfire.agent.engine.policy;

import static dev.holdfire.agent.engine.policy.Samples.IDEMPOTENT;
import static dev.holdfire.agent.engine.policy.Samples.UNCLASSIFIED;
import static dev.holdfire.agent.engine.policy.Samples.WRITE;
import static dev.holdfire.agent.engine.policy.Samples.row;
import static dev.holdfire.agent.engine.policy.Samples.tool;

import dev.holdfire.agent.engine.model.SendNature;
import dev.holdfire.agent.engine.model.SendOutcome;
import dev.holdfire.agent.engine.model.Tool;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** What a client may send again by itself. */
class ResendsTest {
  @TestFactory
  List<DynamicTest> afterEachOutcome() {
    return List.of(
        row(
            "a write in a write",
            allowed(WRITE, SendNature.WRITE),
            "REJECTED TURNED_AWAY NEVER_SENT"),
        row(
            "a write in an unclassified tool",
            allowed(UNCLASSIFIED, SendNature.WRITE),
            "ANSWERED UNPROVEN REJECTED TURNED_AWAY NEVER_SENT SERVER_ERROR"),
        row("a write in an idempotent tool", allowed(IDEMPOTENT, SendNature.WRITE), "all"),
        row("a read", allowed(WRITE, SendNature.HARMLESS), "all"),
        row("a write with a key", allowed(WRITE, SendNature.SELF_DEDUPLICATING), "all"),
        row(
            "a write with the client's own token",
            allowed(WRITE, SendNature.RESENDS_DEDUPLICATED),
            "all"));
  }

  private static String allowed(Tool tool, SendNature nature) {
    List<String> outcomes =
        Arrays.stream(SendOutcome.values())
            .filter(outcome -> Resends.mayResend(tool, nature, outcome))
            .map(Enum::name)
            .toList();
    return outcomes.size() == SendOutcome.values().length ? "all" : String.join(" ", outcomes);
  }
}
