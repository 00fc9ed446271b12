package dev.holdfire.agent.engine.policy;

import static dev.holdfire.agent.engine.policy.Samples.ARGUMENTS;
import static dev.holdfire.agent.engine.policy.Samples.IDEMPOTENT;
import static dev.holdfire.agent.engine.policy.Samples.WRITE;
import static dev.holdfire.agent.engine.policy.Samples.attempt;
import static dev.holdfire.agent.engine.policy.Samples.row;
import static dev.holdfire.agent.engine.policy.Samples.tool;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.model.CallIdentity;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.LostWrite;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Origin;
import dev.holdfire.agent.ledger.Reason;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** What observe mode counts as a duplicate. */
class DuplicatesTest {
  private static final LostWrite LOST =
      new LostWrite(attempt(WRITE), Reason.LOST_ANSWER, identity("lost", true), null);
  private static final Duplicates.Retry PAST_A_STOP = new Duplicates.Retry("library", true, true);

  @TestFactory
  List<DynamicTest> duplicates() {
    return List.of(
        row("a new call", source(Decision.RUN_NEW, false, null), null),
        row("a repeat of a call in doubt", source(Decision.REFUSE_IN_DOUBT, false, null), "model"),
        row("a rewording", source(Decision.REFUSE_IN_DOUBT, false, halt(WRITE, false)), "model"),
        row(
            "a call with another key",
            source(Decision.REFUSE_IN_DOUBT, true, halt(WRITE, true)),
            null),
        row("another tool", source(Decision.REFUSE_IN_DOUBT, false, halt(IDEMPOTENT, false)), null),
        row(
            "a retry that writes anew",
            source(Decision.RUN_NEW, false, null, PAST_A_STOP),
            "library"),
        row("the same with another key", source(Decision.RUN_NEW, true, null, PAST_A_STOP), null));
  }

  private static CallIdentity identity(String name, boolean hasKey) {
    return new CallIdentity(Digest.of(name), hasKey ? ARGUMENTS : null, Origin.NO_USER);
  }

  private static Halts.Halt halt(Tool tool, boolean hasKey) {
    return Objects.requireNonNull(
        Halts.find(Settings.OnDoubt.TURN, tool, identity("other", hasKey), List.of(LOST)));
  }

  private static String source(
      Decision decision, boolean hasKey, Halts.Halt halt, Duplicates.Retry... retries) {
    return Duplicates.source(new Duplicates.Facts(decision, hasKey, halt, true, List.of(retries)));
  }
}
