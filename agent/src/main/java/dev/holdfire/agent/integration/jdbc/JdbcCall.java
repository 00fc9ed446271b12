package dev.holdfire.agent.integration.jdbc;

import dev.holdfire.agent.engine.guard.SqlWitness;
import dev.holdfire.agent.engine.model.Errors;
import dev.holdfire.agent.engine.model.SendOutcome;
import dev.holdfire.agent.engine.model.SqlKind;
import dev.holdfire.agent.engine.transaction.UncommittedRows;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.host.transaction.CommitErrors;
import dev.holdfire.agent.integration.trace.AccountedCall;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/**
 * One call of a JDBC method. A pool's call has the driver's inside it. The innermost reports a
 * write, since only the driver's connection is sure to see every commit.
 */
final class JdbcCall {
  private static final ThreadLocal<@Nullable JdbcCall> INNERMOST = new ThreadLocal<>();
  private static final WeakIdentityMap<Object, SqlKind> PREPARED = new WeakIdentityMap<>();

  /** PostgreSQL's state for a statement that was cancelled, mostly by a timeout. */
  private static final String CANCELLED = "57014";

  private final Operation operation;
  private final Object receiver;
  private final @Nullable Object argument;
  private final @Nullable SqlWitness witness;
  private final @Nullable JdbcCall outer;
  private final boolean isHousekeeping;

  /** Null unless it runs SQL for the application. */
  private @Nullable SqlKind kind;

  private boolean hasPassedWriteOn;
  private @Nullable Object accounted;

  private JdbcCall(
      Operation operation,
      Object receiver,
      @Nullable Object argument,
      @Nullable SqlWitness witness) {
    this.operation = operation;
    this.receiver = receiver;
    this.argument = argument;
    this.witness = witness;
    JdbcCall around = INNERMOST.get();
    // A call that a stack overflow left behind must not hide the statements of later writes.
    boolean isInside =
        around != null
            && around.witness != null
            && witness != null
            && witness.isOfSameCall(around.witness);
    this.outer = isInside ? around : null;
    this.isHousekeeping =
        outer != null && (outer.isHousekeeping || outer.operation.isHousekeeping());
  }

  /** Null if the call is of no interest. */
  static @Nullable JdbcCall begin(Operation operation, Object receiver, @Nullable Object argument) {
    SqlWitness witness = SqlWitness.here();
    boolean matters =
        witness != null
            || operation == Operation.SET_SAVEPOINT
            || (operation.mayEndTransaction() && UncommittedRows.anyOn(receiver));
    if (!matters || !isJdbc(operation, receiver)) {
      return null;
    }
    JdbcCall call = new JdbcCall(operation, receiver, argument, witness);
    if (witness != null) {
      call.begin(witness);
      call.accounted = AccountedCall.begin();
      INNERMOST.set(call);
    }
    return call;
  }

  /** The outcome is what the method threw, or else what it returned. */
  void end(@Nullable Object outcome) {
    Throwable error = outcome instanceof Throwable thrown ? thrown : null;
    try {
      if (receiver instanceof Connection) {
        endOnConnection(error == null ? outcome : null, error);
      }
      if (witness != null) {
        report(witness, error);
      }
    } finally {
      if (witness != null) {
        INNERMOST.set(outer);
        AccountedCall.end(accounted);
      }
    }
  }

  private static boolean isJdbc(Operation operation, Object receiver) {
    return switch (operation) {
      case CONNECT -> receiver instanceof DataSource || receiver instanceof Driver;
      case EXECUTE, ADD_TO_BATCH, EXECUTE_BATCH -> receiver instanceof Statement;
      case CHANGE_ROW -> receiver instanceof ResultSet;
      case COMMIT -> receiver instanceof Connection || receiver instanceof XAResource;
      case CLOSE -> receiver instanceof Connection || receiver instanceof Statement;
      default -> receiver instanceof Connection;
    };
  }

  private void begin(SqlWitness seen) {
    if (operation == Operation.COMMIT && receiver instanceof XAResource) {
      // Nothing says which connection's rows it commits.
      kind = SqlKind.OTHER;
    } else if (operation.runsSql() && !isHousekeeping) {
      kind = kindOfStatement();
    }
    if (kind == SqlKind.QUERY) {
      seen.queryBegan();
    } else if (kind != null) {
      seen.writeBegan(kind);
    }
  }

  private SqlKind kindOfStatement() {
    SqlKind known = argument instanceof String sql ? SqlText.kindOf(sql) : PREPARED.get(receiver);
    if (known == null) {
      // A pool may have kept the driver's statement from an earlier use.
      known = outer != null && outer.kind != null ? outer.kind : SqlKind.OTHER;
    }
    return known == SqlKind.QUERY && operation != Operation.EXECUTE ? SqlKind.ROWS : known;
  }

  private void endOnConnection(@Nullable Object result, @Nullable Throwable error) {
    switch (operation) {
      case PREPARE -> {
        if (result != null && argument instanceof String sql) {
          PREPARED.put(result, SqlText.kindOf(sql));
        }
      }
      case COMMIT -> {
        if (error == null) {
          UncommittedRows.committed(receiver);
        } else {
          UncommittedRows.ended(
              receiver, CommitErrors.proveRollback(error) && !Errors.isLoss(error));
        }
      }
      case ROLL_BACK -> {
        if (argument == null) {
          UncommittedRows.ended(receiver, error == null);
        } else if (error == null) {
          UncommittedRows.rolledBackTo(receiver, argument);
        }
      }
      case SET_SAVEPOINT -> {
        if (result != null) {
          UncommittedRows.savepointSet(receiver, result, argument instanceof String s ? s : null);
        }
      }
      case SET_AUTO_COMMIT, SET_ISOLATION, CLOSE -> {
        if (!Boolean.FALSE.equals(argument)) {
          UncommittedRows.ended(receiver, false);
        }
      }
      default -> {}
    }
  }

  private void report(SqlWitness seen, @Nullable Throwable error) {
    if (kind == SqlKind.QUERY) {
      seen.queryEnded(outcomeOfQuery(error));
    } else if (kind != null) {
      reportWrite(seen);
    }
    if (outer != null) {
      outer.hasPassedWriteOn |= hasPassedWriteOn || kind == SqlKind.ROWS;
    }
    if (operation == Operation.CONNECT && error != null && outer == null) {
      seen.noConnection();
    } else if (operation == Operation.ADD_TO_BATCH && outer == null) {
      seen.buffered(receiver);
    } else if (operation == Operation.EXECUTE_BATCH || operation == Operation.CLOSE) {
      seen.emptied(receiver);
    }
  }

  private void reportWrite(SqlWitness seen) {
    if (kind == SqlKind.ROWS && hasPassedWriteOn) {
      seen.writeWasPassedOn();
      return;
    }
    Connection connection = null;
    try {
      connection = receiver instanceof Statement statement ? statement.getConnection() : null;
      if (kind == SqlKind.ROWS && connection != null && !connection.getAutoCommit()) {
        seen.writeJoinedTransaction(connection);
        return;
      }
    } catch (SQLException | RuntimeException closedOrUnsupported) {
      // Then no transaction is known that could take the write back.
    }
    seen.writeMayStand(connection);
  }

  private static SendOutcome outcomeOfQuery(@Nullable Throwable error) {
    if (error == null) {
      return SendOutcome.ANSWERED;
    }
    String state = error instanceof SQLException sql ? sql.getSQLState() : null;
    boolean isCutOff = state != null && (state.startsWith("08") || state.equals(CANCELLED));
    return isCutOff || Errors.isLoss(error) ? SendOutcome.LOST : SendOutcome.SERVER_ERROR;
  }
}
