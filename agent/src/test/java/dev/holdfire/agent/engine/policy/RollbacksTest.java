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
import dev.holdfire.agent.engine.model.Evidence;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.model.TransactionOutcome;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The tables of docs/transactions.md, for a tool that has returned. */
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
  List<DynamicTest> twoTransactions() {
    return List.of(
        row("both commit", Rollbacks.joint(COMMITTED, COMMITTED), COMMITTED),
        row("neither does", Rollbacks.joint(REJECTED, ROLLED_BACK), ROLLED_BACK),
        row("only the inner does", Rollbacks.joint(COMMITTED, ROLLED_BACK), UNKNOWN),
        row("only the outer does", Rollbacks.joint(ROLLED_BACK, COMMITTED), UNKNOWN));
  }

  private static List<Rollbacks.Effect> effects(TransactionOutcome outcome) {
    return Stream.of(WRITE, TRANSACTIONAL)
        .map(
            tool ->
                Rollbacks.ofOuter(
                    new Rollbacks.Facts(tool, Outcome.APPLIED, Evidence.NONE, true, false),
                    outcome))
        .toList();
  }
}
