package dev.holdfire.agent.engine.policy;

import static dev.holdfire.agent.engine.model.TransactionOutcome.COMMITTED;
import static dev.holdfire.agent.engine.model.TransactionOutcome.REJECTED;
import static dev.holdfire.agent.engine.model.TransactionOutcome.ROLLED_BACK;
import static dev.holdfire.agent.engine.model.TransactionOutcome.UNKNOWN;
import static dev.holdfire.agent.engine.policy.Rollbacks.Effect.DOUBTFUL;
import static dev.holdfire.agent.engine.policy.Rollbacks.Effect.NONE;
import static dev.holdfire.agent.engine.policy.Rollbacks.Effect.UNDONE;
import static dev.holdfire.agent.engine.policy.Samples.WRITE;
import static dev.holdfire.agent.engine.policy.Samples.row;
import static dev.holdfire.agent.engine.policy.Samples.tool;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.model.DatabaseWork;
import dev.holdfire.agent.engine.model.Evidence;
import dev.holdfire.agent.engine.model.Evidence.Activity;
import dev.holdfire.agent.engine.model.InnerTransactions;
import dev.holdfire.agent.engine.model.SqlKind;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.model.TransactionOutcome;
import dev.holdfire.agent.engine.policy.Rollbacks.Work;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** "Transactions" in docs/evidence.md, for a tool that has returned. */
class RollbacksTest {
  private static final Tool TRANSACTIONAL = tool(Tool.Kind.MUTATING).transactional(true).build();

  @TestFactory
  List<DynamicTest> byDefaultAndIfTransactional() {
    return List.of(
        row("commits", effects(COMMITTED), List.of(NONE, NONE)),
        row("rolls back", effects(ROLLED_BACK), List.of(DOUBTFUL, UNDONE)),
        row("has its commit turned down", effects(REJECTED), List.of(DOUBTFUL, UNDONE)),
        row("loses its answer", effects(UNKNOWN), List.of(DOUBTFUL, DOUBTFUL)));
  }

  @TestFactory
  List<DynamicTest> byWhatWasSeen() {
    Work undoneRows = new Work(new DatabaseWork(false, true, true, false), false, false);
    Work rowsAndMore = new Work(undoneRows.database(), true, false);
    Activity accepted = new Activity(true, true, null, null);
    Activity traced = new Activity(true, false, null, null);
    return List.of(
        row("only rows", effect(Activity.NONE, undoneRows, REJECTED), UNDONE),
        row("rows and another trace", effect(traced, rowsAndMore, ROLLED_BACK), DOUBTFUL),
        row("rows and a request", effect(accepted, undoneRows, ROLLED_BACK), DOUBTFUL),
        row("only a request", effect(accepted, Work.NONE, ROLLED_BACK), NONE),
        row("only a request, and a lost commit", effect(accepted, Work.NONE, UNKNOWN), NONE),
        row(
            "an error that left no trace",
            Rollbacks.ofOuter(
                new Rollbacks.Facts(WRITE, Outcome.UNKNOWN, Evidence.NONE, true, false, Work.NONE),
                COMMITTED,
                Outcome.NOT_APPLIED),
            Rollbacks.Effect.CLEARED));
  }

  @TestFactory
  List<DynamicTest> nothingDeferredIsKept() {
    return List.of(
        row(
            "a commit after queries",
            Rollbacks.keptNothingDeferred(COMMITTED, SqlKind.QUERY),
            true),
        row("a commit after rows", Rollbacks.keptNothingDeferred(COMMITTED, SqlKind.ROWS), false),
        row("a rollback after rows", Rollbacks.keptNothingDeferred(REJECTED, SqlKind.ROWS), true),
        row("a rollback after DDL", Rollbacks.keptNothingDeferred(REJECTED, SqlKind.OTHER), false),
        row("a lost commit", Rollbacks.keptNothingDeferred(UNKNOWN, SqlKind.QUERY), false));
  }

  @TestFactory
  List<DynamicTest> twoTransactions() {
    return List.of(
        row("both commit", Rollbacks.joint(COMMITTED, COMMITTED), COMMITTED),
        row("neither does", Rollbacks.joint(REJECTED, ROLLED_BACK), ROLLED_BACK),
        row("only the inner does", Rollbacks.joint(COMMITTED, ROLLED_BACK), UNKNOWN),
        row("only the outer does", Rollbacks.joint(ROLLED_BACK, COMMITTED), UNKNOWN));
  }

  private static Rollbacks.Effect effect(Activity activity, Work work, TransactionOutcome outcome) {
    Evidence seen =
        new Evidence(null, false, null, false, false, false, InnerTransactions.NONE, activity);
    return Rollbacks.ofOuter(
        new Rollbacks.Facts(WRITE, Outcome.APPLIED, seen, true, false, work),
        outcome,
        Outcome.APPLIED);
  }

  private static List<Rollbacks.Effect> effects(TransactionOutcome outcome) {
    return Stream.of(WRITE, TRANSACTIONAL)
        .map(
            tool ->
                Rollbacks.ofOuter(
                    new Rollbacks.Facts(
                        tool, Outcome.APPLIED, Evidence.NONE, true, false, Work.NONE),
                    outcome,
                    Outcome.APPLIED))
        .toList();
  }
}
