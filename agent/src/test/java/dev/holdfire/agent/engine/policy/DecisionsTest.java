package dev.holdfire.agent.engine.policy;

import static dev.holdfire.Outcome.APPLIED;
import static dev.holdfire.Outcome.NOT_APPLIED;
import static dev.holdfire.Outcome.PARTIAL;
import static dev.holdfire.Outcome.UNKNOWN;
import static dev.holdfire.agent.engine.model.Decision.REFUSE_APPLIED;
import static dev.holdfire.agent.engine.model.Decision.REFUSE_AT_CAP;
import static dev.holdfire.agent.engine.model.Decision.REFUSE_IN_DOUBT;
import static dev.holdfire.agent.engine.model.Decision.REFUSE_KEY_REUSE;
import static dev.holdfire.agent.engine.model.Decision.REFUSE_RUNNING;
import static dev.holdfire.agent.engine.model.Decision.REPLAY;
import static dev.holdfire.agent.engine.model.Decision.RUN_AGAIN;
import static dev.holdfire.agent.engine.model.Decision.RUN_NEW;
import static dev.holdfire.agent.engine.policy.Samples.ARGUMENTS;
import static dev.holdfire.agent.engine.policy.Samples.IDEMPOTENT;
import static dev.holdfire.agent.engine.policy.Samples.MINUTE;
import static dev.holdfire.agent.engine.policy.Samples.NOW;
import static dev.holdfire.agent.engine.policy.Samples.WRITE;
import static dev.holdfire.agent.engine.policy.Samples.ended;
import static dev.holdfire.agent.engine.policy.Samples.keyed;
import static dev.holdfire.agent.engine.policy.Samples.row;
import static dev.holdfire.agent.engine.policy.Samples.running;
import static dev.holdfire.agent.engine.policy.Samples.tool;
import static java.util.stream.Collectors.toMap;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Reason;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The table "The decision" in docs/calls.md, row by row. */
class DecisionsTest {
  @TestFactory
  List<DynamicTest> theDecision() {
    Digest other = Digest.of("other arguments");
    return List.of(
        row("none", admit(WRITE, null), RUN_NEW),
        row("same key, other arguments", withKey(keyed(APPLIED), other), REFUSE_KEY_REUSE),
        row("the same, in doubt", withKey(keyed(UNKNOWN), other), REFUSE_KEY_REUSE),
        row("the same, running", withKey(running(ARGUMENTS, 0), other), REFUSE_KEY_REUSE),
        row("the same, not applied", withKey(keyed(NOT_APPLIED), other), RUN_NEW),
        row("running", admit(WRITE, running()), REFUSE_RUNNING),
        row("running and idempotent", admit(IDEMPOTENT, running()), REFUSE_RUNNING),
        row("unknown", admit(WRITE, ended(UNKNOWN)), REFUSE_IN_DOUBT),
        row("partial", admit(WRITE, ended(PARTIAL)), REFUSE_IN_DOUBT),
        row("in doubt and idempotent", admit(IDEMPOTENT, ended(UNKNOWN)), RUN_AGAIN),
        row("the same, at the cap", atCap(IDEMPOTENT, ended(UNKNOWN)), REFUSE_AT_CAP),
        row("not applied", admit(WRITE, ended(NOT_APPLIED)), RUN_AGAIN),
        row("the same, at the cap", atCap(WRITE, ended(NOT_APPLIED)), REFUSE_AT_CAP),
        row("applied with a key", withKey(keyed(APPLIED), ARGUMENTS), REPLAY),
        row(
            "applied within dedupe",
            admit(WRITE, ended(running(null, 2 * MINUTE), APPLIED)),
            REPLAY),
        row("applied before dedupe", admit(WRITE, ended(running(null, MINUTE), APPLIED)), RUN_NEW),
        row(
            "applied in an earlier run",
            Decisions.admit(
                new Decisions.Facts(WRITE, ended(APPLIED), null, true, false, false, NOW)),
            REPLAY),
        row(
            "applied, and a twin was refused",
            admit(WRITE, ended(running().withOneMoreAttempt(true), APPLIED)),
            REFUSE_APPLIED),
        row("applied otherwise", admit(WRITE, ended(APPLIED)), RUN_NEW));
  }

  @TestFactory
  List<DynamicTest> theFirstCallOfATick() {
    return List.of(
        row("left a trace", inNewTick(failed(UNKNOWN, Reason.LEFT_A_TRACE)), RUN_NEW),
        row("nothing seen", inNewTick(failed(UNKNOWN, Reason.NOTHING_SEEN)), RUN_NEW),
        row("partial", inNewTick(failed(PARTIAL, Reason.DECLARED, APPLIED)), RUN_NEW),
        row("not applied", inNewTick(failed(NOT_APPLIED, Reason.REJECTED)), RUN_NEW),
        row("running", inNewTick(running()), REFUSE_RUNNING),
        row("lost", inNewTick(failed(UNKNOWN, Reason.LOST_ANSWER)), REFUSE_IN_DOUBT),
        row("crashed", inNewTick(failed(UNKNOWN, Reason.CRASHED)), REFUSE_IN_DOUBT),
        row("reported unknown", inNewTick(failed(UNKNOWN, Reason.DECLARED)), REFUSE_IN_DOUBT),
        row("a lost item", inNewTick(failed(PARTIAL, Reason.DECLARED, UNKNOWN)), REFUSE_IN_DOUBT),
        row("no reason was stored", inNewTick(ended(UNKNOWN)), REFUSE_IN_DOUBT),
        row("within dedupe", inNewTick(ended(running(null, 2 * MINUTE), APPLIED)), REPLAY),
        row(
            "applied, and an overlapping tick was refused",
            inNewTick(ended(running().withOneMoreAttempt(true), APPLIED)),
            RUN_NEW));
  }

  private static Entry failed(Outcome outcome, Reason reason, Outcome... items) {
    Map<String, Outcome> byId = Stream.of(items).collect(toMap(Outcome::name, item -> item));
    Held none = Held.NOTHING;
    return running()
        .endedWith(new Ending(outcome, reason, NOW, null, null, byId, List.of(), none, none, none));
  }

  private static Decision inNewTick(Entry earlier) {
    return Decisions.admit(new Decisions.Facts(WRITE, earlier, null, false, false, true, NOW));
  }

  private static Decision admit(Tool tool, Entry earlier) {
    return Decisions.admit(new Decisions.Facts(tool, earlier, null, false, false, false, NOW));
  }

  private static Decision atCap(Tool tool, Entry earlier) {
    return Decisions.admit(new Decisions.Facts(tool, earlier, null, false, true, false, NOW));
  }

  private static Decision withKey(Entry earlier, Digest arguments) {
    return Decisions.admit(
        new Decisions.Facts(WRITE, earlier, arguments, false, false, false, NOW));
  }
}
