package dev.holdfire.agent.engine.policy;

import static dev.holdfire.agent.engine.policy.Samples.IDEMPOTENT;
import static dev.holdfire.agent.engine.policy.Samples.UNCLASSIFIED;
import static dev.holdfire.agent.engine.policy.Samples.WRITE;
import static dev.holdfire.agent.engine.policy.Samples.row;
import static dev.holdfire.agent.engine.policy.Samples.tool;
import static java.util.stream.Collectors.joining;

import dev.holdfire.agent.engine.model.SendNature;
import dev.holdfire.agent.engine.model.SendOutcome;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.policy.Resends.Identical;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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

  @TestFactory
  List<DynamicTest> anIdenticalRequest() {
    String inDoubt = "IS_STOPPED after SERVER_ERROR LOST";
    SendNature write = SendNature.WRITE;
    SendNature keyed = SendNature.SELF_DEDUPLICATING;
    return List.of(
        row("a write", held(WRITE, write, null, null), inDoubt),
        row("a read", held(WRITE, SendNature.HARMLESS, null, null), ""),
        row("a write with a token in its body", held(WRITE, keyed, null, null), ""),
        row("the same key", held(WRITE, keyed, "a", "a"), ""),
        row("another key", held(WRITE, keyed, "b", "a"), inDoubt),
        row("a key after none", held(WRITE, keyed, "a", null), inDoubt),
        row("no key after one", held(WRITE, write, null, "a"), inDoubt),
        row(
            "in an unclassified tool",
            held(UNCLASSIFIED, write, null, null),
            "IS_STOPPED after LOST"),
        row("another key in an idempotent tool", held(IDEMPOTENT, keyed, "b", "a"), inDoubt),
        row(
            "no key in an idempotent tool",
            held(IDEMPOTENT, write, null, null),
            "TAKES_ITS_KEY after UNPROVEN REJECTED TURNED_AWAY NEVER_SENT SERVER_ERROR LOST"));
  }

  /** What happens other than that it goes out, and after which outcomes of the earlier one. */
  private static String held(Tool tool, SendNature nature, String key, String earlierKey) {
    Map<Identical, String> outcomes = new TreeMap<>();
    for (SendOutcome earlier : SendOutcome.values()) {
      Identical verdict = Resends.ofIdentical(tool, nature, key, earlierKey, earlier);
      outcomes.merge(verdict, " " + earlier, String::concat);
    }
    outcomes.remove(Identical.GOES_OUT);
    return outcomes.entrySet().stream()
        .map(verdict -> verdict.getKey() + " after" + verdict.getValue())
        .collect(joining("; "));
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
