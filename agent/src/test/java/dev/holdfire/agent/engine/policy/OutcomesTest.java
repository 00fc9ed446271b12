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
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.evidence.Observations;
import dev.holdfire.agent.engine.evidence.Steps;
import dev.holdfire.agent.engine.model.Conclusion;
import dev.holdfire.agent.engine.model.Evidence;
import dev.holdfire.agent.engine.model.SendOutcome;
import dev.holdfire.agent.engine.model.Tool;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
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

  /** The tables of docs/evidence.md. */
  @TestFactory
  List<DynamicTest> evidence() {
    Throwable error = new IllegalStateException();
    Throwable timeout = new SocketTimeoutException();
    Throwable listed = new Rejected();
    Consumer<Steps> refused = steps -> steps.writeEnded("post", SendOutcome.NEVER_SENT);
    Consumer<Steps> throttled = steps -> steps.writeEnded("post", SendOutcome.TURNED_AWAY);
    Consumer<Steps> accepted = steps -> steps.writeEnded("other post", SendOutcome.ANSWERED);
    Consumer<Steps> read = steps -> steps.readEnded("get", SendOutcome.ANSWERED);
    Consumer<Steps> nothing = steps -> {};
    return List.of(
        row("never sent", find("", refused, error), "NOT_APPLIED NEVER_SENT"),
        row("turned away", find("", throttled, error), "NOT_APPLIED REJECTED"),
        row(
            "a read timed out",
            find("", steps -> steps.readEnded("get", SendOutcome.LOST), timeout),
            "NOT_APPLIED ONLY_READ"),
        row(
            "its own error after a read",
            find("", read, error),
            "NOT_APPLIED ONLY_READ, stops retries"),
        row("a timeout after a read", find("", read, timeout), "UNKNOWN LOST_ANSWER"),
        row("an Error", find("", refused, new OutOfMemoryError()), "UNKNOWN NOTHING_SEEN"),
        row(
            "a trace before",
            find("", refused.andThen(Steps::trace), error),
            "UNKNOWN LEFT_A_TRACE"),
        row("a write before", find("", accepted.andThen(refused), error), "UNKNOWN LEFT_A_TRACE"),
        row(
            "a write under way",
            find("", refused.andThen(steps -> steps.writeBegan("post")), error),
            "UNKNOWN LEFT_A_TRACE"),
        row(
            "accepted, sent again and turned away",
            find(
                "",
                accepted
                    .andThen(steps -> steps.writeBegan("other post"))
                    .andThen(steps -> steps.writeEnded("other post", SendOutcome.REJECTED)),
                error),
            "UNKNOWN LEFT_A_TRACE"),
        row("nothing seen", find("", nothing, error), "UNKNOWN NOTHING_SEEN"),
        row(
            "nothing seen, complete",
            find("evidence=complete", nothing, error),
            "NOT_APPLIED NOTHING_SEEN"),
        row(
            "a timeout, complete",
            find("evidence=complete", nothing, timeout),
            "UNKNOWN LOST_ANSWER"),
        row("never sent, off", find("evidence=off", refused, error), "UNKNOWN NOTHING_SEEN"),
        row("returns after being turned away", find("", throttled, null), "NOT_APPLIED REJECTED"),
        row(
            "returns after that and a write",
            find("", throttled.andThen(accepted), null),
            "APPLIED null"),
        row("returns after a read", find("", read, null), "APPLIED null"),
        row("a listed error after a write", find("", accepted, listed), "PARTIAL LEFT_A_TRACE"),
        row("the same, off", find("evidence=off", accepted, listed), "NOT_APPLIED DECLARED"));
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

  private static String find(String settings, Consumer<Steps> body, Throwable error) {
    Tool tool =
        new Tool.Builder(
                Settings.read(settings, new Properties(), Map.of()),
                Tool.Kind.MUTATING,
                "tool",
                "Tools#tool")
            .notAppliedOn(Rejected.class.getName())
            .build();
    Outcomes.Finding found = Outcomes.classify(tool, seen(all -> body.accept(all.steps())), error);
    return found.outcome()
        + " "
        + found.reason()
        + (found.isToolsOwnError() ? ", stops retries" : "");
  }

  private static String conclude(Tool tool, Outcome outcome, Throwable error) {
    Conclusion conclusion =
        Outcomes.conclude(attempt(tool), new Outcomes.Finding(outcome, null), NOTHING, error);
    return (conclusion.isLost() ? "lost, " : "") + (conclusion.forbidsRepeat() ? "forbids" : "");
  }
}
