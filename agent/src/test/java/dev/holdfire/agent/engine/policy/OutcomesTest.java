package dev.holdfire.agent.engine.policy;

import static dev.holdfire.Outcome.APPLIED;
import static dev.holdfire.Outcome.NOT_APPLIED;
import static dev.holdfire.Outcome.PARTIAL;
import static dev.holdfire.Outcome.UNKNOWN;
import static dev.holdfire.agent.engine.policy.Samples.IDEMPOTENT;
import static dev.holdfire.agent.engine.policy.Samples.READ;
import static dev.holdfire.agent.engine.policy.Samples.UNCLASSIFIED;
import static dev.holdfire.agent.engine.policy.Samples.WRITE;
import static dev.holdfire.agent.engine.policy.Samples.attempt;
import static dev.holdfire.agent.engine.policy.Samples.row;
import static dev.holdfire.agent.engine.policy.Samples.seen;
import static dev.holdfire.agent.engine.policy.Samples.tool;

import dev.holdfire.NotAppliedException;
import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.evidence.Observations;
import dev.holdfire.agent.engine.model.Conclusion;
import dev.holdfire.agent.engine.model.Evidence;
import dev.holdfire.agent.engine.model.SendOutcome;
import dev.holdfire.agent.engine.model.Tool;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The table "Outcomes" in docs/calls.md, row by row. */
class OutcomesTest {
  private static final Tool LISTING =
      tool(Tool.Kind.MUTATING).notAppliedOn(Rejected.class.getCanonicalName()).build();
  private static final Evidence NOTHING = Evidence.NONE;

  @SuppressWarnings("serial")
  static class Rejected extends RuntimeException {}

  @SuppressWarnings("serial")
  static class OutOfStock extends Rejected {}

  @TestFactory
  List<DynamicTest> outcomes() {
    Throwable notApplied = new NotAppliedException("no");
    return List.of(
        row("returns", classify(NOTHING, null), APPLIED),
        row("throws NotAppliedException", classify(NOTHING, notApplied), NOT_APPLIED),
        row("throws a class listed as Outer.Inner", classify(NOTHING, new Rejected()), NOT_APPLIED),
        row("throws its subclass", classify(NOTHING, new OutOfStock()), NOT_APPLIED),
        row(
            "has it only as a cause",
            classify(NOTHING, new IllegalStateException(new Rejected())),
            UNKNOWN),
        row(
            "does that after an item",
            classify(seen(body -> body.items().put("a", APPLIED)), notApplied),
            PARTIAL),
        row("throws anything else", classify(NOTHING, new IllegalStateException()), UNKNOWN),
        row("is cancelled", classify(NOTHING, new CancellationException()), UNKNOWN),
        row(
            "returns after a lost answer",
            classify(seen(body -> body.sends().ended(() -> null, SendOutcome.LOST)), null),
            UNKNOWN),
        row("returns an error result", classify(seen(Observations::failedSoftly), null), UNKNOWN),
        row(
            "reports, and throws",
            classify(seen(body -> body.report(APPLIED)), new IllegalStateException()),
            APPLIED),
        row(
            "reports, and returns",
            classify(seen(body -> body.report(NOT_APPLIED)), null),
            NOT_APPLIED));
  }

  @TestFactory
  List<DynamicTest> whatFollows() {
    Throwable timeout = new SocketTimeoutException();
    Throwable other = new IllegalStateException();
    return List.of(
        row("a write timed out", conclude(WRITE, UNKNOWN, timeout), "lost, forbids"),
        row("a write threw", conclude(WRITE, UNKNOWN, other), "forbids"),
        row("a write succeeded", conclude(WRITE, APPLIED, null), "forbids"),
        row("a write was not applied", conclude(WRITE, NOT_APPLIED, other), ""),
        row("an idempotent write timed out", conclude(IDEMPOTENT, UNKNOWN, timeout), "lost, "),
        row(
            "an unclassified tool timed out",
            conclude(UNCLASSIFIED, UNKNOWN, timeout),
            "lost, forbids"),
        row("an unclassified tool threw", conclude(UNCLASSIFIED, UNKNOWN, other), ""),
        row("a read timed out", conclude(READ, UNKNOWN, timeout), ""));
  }

  private static Outcome classify(Evidence seen, Throwable error) {
    return Outcomes.classify(LISTING, seen, error).outcome();
  }

  private static String conclude(Tool tool, Outcome outcome, Throwable error) {
    Conclusion conclusion =
        Outcomes.conclude(attempt(tool), new Outcomes.Finding(outcome, null), NOTHING, error);
    return (conclusion.isLost() ? "lost, " : "") + (conclusion.forbidsRepeat() ? "forbids" : "");
  }
}
