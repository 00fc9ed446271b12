package dev.holdfire.agent.engine.guard;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.evidence.Rows;
import dev.holdfire.agent.engine.evidence.Steps;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.HarmlessStep;
import dev.holdfire.agent.engine.model.SendOutcome;
import dev.holdfire.agent.engine.model.SqlKind;
import dev.holdfire.agent.engine.transaction.TransactionStack;
import dev.holdfire.agent.engine.transaction.UncommittedRows;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a hook reports one use of a database. That concerns the write around this thread, and the
 * writes that wait for this thread's transaction, since it may be their deferred work.
 */
public final class SqlWitness {
  private final @Nullable Steps steps;
  private final List<Rows> owners = new ArrayList<>(1);

  private SqlWitness(@Nullable Steps steps) {
    this.steps = steps;
    if (steps != null) {
      owners.add(steps.rows());
      for (Frame frame = Frame.unclosed(Frames.current());
          frame != null && !(frame instanceof Call);
          frame = frame.parent()) {
        if (frame instanceof Rows.Keeper keeper) {
          owners.add(keeper.rows());
        }
      }
    }
  }

  /** Null if this thread's SQL concerns no write. */
  public static @Nullable SqlWitness here() {
    Steps steps = Witness.steps();
    return steps != null || TransactionStack.watchesSql() ? new SqlWitness(steps) : null;
  }

  public boolean isOfSameCall(SqlWitness other) {
    return steps == other.steps;
  }

  public void noConnection() {
    owners.forEach(Rows::failedHarmlessly);
    if (steps != null) {
      steps.harmless(HarmlessStep.NEVER_SENT);
    }
  }

  public void queryBegan() {
    if (steps != null) {
      steps.readBegan(this);
    }
  }

  public void queryEnded(SendOutcome how) {
    if (how != SendOutcome.ANSWERED) {
      owners.forEach(Rows::failedHarmlessly);
    }
    if (steps != null) {
      steps.readEnded(this, how);
    }
  }

  /** One of the next three methods follows. Until then the write may stand. */
  public void writeBegan(SqlKind kind) {
    owners.forEach(Rows::opened);
    TransactionStack.sqlWritten(kind);
    if (steps != null && kind == SqlKind.OTHER) {
      Witness.trace(steps);
    }
  }

  public void writeJoinedTransaction(Object connection) {
    UncommittedRows.written(connection, owners);
    if (steps != null) {
      // A step counts only in a call with no trace, and so only once these rows are rolled back.
      steps.harmless(HarmlessStep.ROLLED_BACK);
    }
  }

  /** A message in a transacted session counts as a row does: it stands unless it is rolled back. */
  public void messageJoinedTransaction(Object session) {
    writeBegan(SqlKind.ROWS);
    writeJoinedTransaction(session);
    // The writes around this one have ended by the rollback, and would not hear of it.
    for (Call call = Call.nearestTo(Frames.current());
        call != null;
        call = Call.nearestTo(call.parent())) {
      call.observations().steps().rows().buffered(session);
    }
  }

  /** The write was in no transaction, or may have committed the one that it was in. */
  public void writeMayStand(@Nullable Object connection) {
    owners.forEach(owner -> owner.ended(false));
    if (connection != null) {
      UncommittedRows.ended(connection, false);
    }
    if (steps != null) {
      steps.trace();
    }
  }

  /** It was a wrapper's write, and the driver's below it has been reported. */
  public void writeWasPassedOn() {
    owners.forEach(Rows::withdrawn);
  }

  public void buffered(Object buffer) {
    owners.forEach(owner -> owner.buffered(buffer));
  }

  public void emptied(Object buffer) {
    owners.forEach(owner -> owner.emptied(buffer));
  }
}
