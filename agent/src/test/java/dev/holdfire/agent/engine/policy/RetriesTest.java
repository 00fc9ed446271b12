package dev.holdfire.agent.engine.policy;

import static dev.holdfire.agent.engine.model.Stop.Reason.AT_CAP;
import static dev.holdfire.agent.engine.model.Stop.Reason.INSIDE_WRITE;
import static dev.holdfire.agent.engine.model.Stop.Reason.WOULD_FAIL_AGAIN;
import static dev.holdfire.agent.engine.model.Stop.Reason.WRITE_BEGAN;
import static dev.holdfire.agent.engine.policy.Samples.READ;
import static dev.holdfire.agent.engine.policy.Samples.UNCLASSIFIED;
import static dev.holdfire.agent.engine.policy.Samples.WRITE;
import static dev.holdfire.agent.engine.policy.Samples.attempt;
import static dev.holdfire.agent.engine.policy.Samples.row;
import static dev.holdfire.agent.engine.policy.Samples.tool;

import dev.holdfire.VersionConflictException;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.frame.FailureCount;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.DatabaseWork;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Stop;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.policy.Retries.FailedCall;
import dev.holdfire.agent.engine.policy.Retries.OtherTrace;
import dev.holdfire.agent.engine.policy.Retries.Sent;
import dev.holdfire.agent.heap.Held;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The table "Stops" in docs/retries.md, row by row, and the rules below it. */
class RetriesTest {
  private static final Stop.Reason GOES_ON = null;
  private static final Sent NOTHING_SENT = new Sent(false, false, false);

  @TestFactory
  List<DynamicTest> stops() {
    Attempt observed = attempt(tool(Tool.Kind.MUTATING).mode(Settings.Mode.OBSERVE).build());
    return List.of(
        row("called no tool", stop(null), GOES_ON),
        row("began a write, or had one refused or replayed", stop(attempt(WRITE)), WRITE_BEGAN),
        row("made only harmless calls", stop(null, failed(false), failed(false)), GOES_ON),
        row("the same, at the cap", stop(null, failed(false), failed(true)), AT_CAP),
        row(
            "met a version conflict",
            after(Decision.RUN_NEW, new VersionConflictException(1, 2)),
            WOULD_FAIL_AGAIN),
        row("reused a key", after(Decision.REFUSE_KEY_REUSE, null), WOULD_FAIL_AGAIN),
        row("found the ledger down", after(Decision.REFUSE_UNRECORDED, null), GOES_ON),
        row("a write comes before the cap", stop(attempt(WRITE), failed(true)), WRITE_BEGAN),
        row("an observed write hides no enforced stop", stop(observed, failed(true)), AT_CAP));
  }

  @TestFactory
  List<DynamicTest> insideAWrite() {
    Throwable other = new IllegalStateException();
    Tool transactional = tool(Tool.Kind.MUTATING).transactional(true).build();
    return List.of(
        row("nothing is known", inside(WRITE, other, false, false, NOTHING_SENT), INSIDE_WRITE),
        row("a read tool failed", inside(WRITE, other, true, false, NOTHING_SENT), GOES_ON),
        row(
            "a harmless request failed",
            inside(WRITE, other, false, false, new Sent(false, false, true)),
            GOES_ON),
        row(
            "the same, after a write",
            inside(WRITE, other, false, false, new Sent(true, false, true)),
            INSIDE_WRITE),
        row(
            "it never connected",
            inside(WRITE, new ConnectException(), false, false, NOTHING_SENT),
            GOES_ON),
        row("its rows were seen rolled back", afterRows(other, false, OtherTrace.NONE), GOES_ON),
        row(
            "the same, beside another trace",
            afterRows(other, false, OtherTrace.IN_CALL),
            INSIDE_WRITE),
        row(
            "it never connected, after a row",
            afterRows(new ConnectException(), true, OtherTrace.NONE),
            INSIDE_WRITE),
        row(
            "it never connected, after a trace of its own",
            afterRows(new ConnectException(), false, OtherTrace.IN_ATTEMPT),
            INSIDE_WRITE),
        row(
            "it never connected, after a trace before the retry",
            afterRows(new ConnectException(), false, OtherTrace.IN_CALL),
            GOES_ON),
        row("it was rolled back", inside(transactional, other, false, true, NOTHING_SENT), GOES_ON),
        row(
            "an unclassified tool failed",
            inside(UNCLASSIFIED, other, false, false, NOTHING_SENT),
            GOES_ON),
        row(
            "an unclassified tool timed out",
            inside(UNCLASSIFIED, new SocketTimeoutException(), false, false, NOTHING_SENT),
            INSIDE_WRITE));
  }

  @TestFactory
  List<DynamicTest> theCap() {
    long budget = READ.budget();
    return List.of(
        row("nothing has failed", Cap.isReached(null, 0), false),
        row("two failures", Cap.isReached(count(READ, 2), budget - 1), false),
        row("three failures", Cap.isReached(count(READ, 3), 0), true),
        row("the budget is spent", Cap.isReached(count(READ, 1), budget), true),
        row("an unclassified tool has none", Cap.isReached(count(UNCLASSIFIED, 9), budget), false));
  }

  private static FailureCount count(Tool tool, int failures) {
    return new FailureCount(attempt(tool), failures, 0, 0, Held.NOTHING, null, null);
  }

  private static FailedCall failed(boolean isAtCap) {
    return new FailedCall(attempt(READ), false, isAtCap);
  }

  private static Stop.Reason after(Decision decision, Throwable error) {
    return stop(
        null,
        new FailedCall(attempt(WRITE), Retries.wouldFailAgain(decision, false, error), false));
  }

  private static Stop.Reason stop(Attempt write, FailedCall... failures) {
    return reason(new Retries.Facts(write, List.of(failures), null));
  }

  private static Stop.Reason inside(
      Tool tool, Throwable error, boolean ofHarmlessCall, boolean rolledBack, Sent sent) {
    return reason(
        new Retries.Facts(
            null,
            List.of(),
            new Retries.InsideWrite(
                attempt(tool),
                error,
                ofHarmlessCall,
                rolledBack,
                sent,
                DatabaseWork.NONE,
                OtherTrace.NONE)));
  }

  private static Stop.Reason afterRows(Throwable error, boolean mayStand, OtherTrace other) {
    DatabaseWork rows = new DatabaseWork(mayStand, !mayStand, true, false);
    return reason(
        new Retries.Facts(
            null,
            List.of(),
            new Retries.InsideWrite(
                attempt(WRITE), error, false, false, NOTHING_SENT, rows, other)));
  }

  private static Stop.Reason reason(Retries.Facts facts) {
    Stop stop = Retries.mayRetry(facts);
    return stop == null ? GOES_ON : stop.reason();
  }
}
