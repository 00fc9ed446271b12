package dev.holdfire.agent.integration.host.transaction;

import dev.holdfire.agent.engine.transaction.OpenTransaction;
import dev.holdfire.agent.engine.transaction.UncommittedRows;
import dev.holdfire.agent.integration.Installed;
import net.bytebuddy.asm.Advice;
import org.postgresql.core.TransactionState;
import org.postgresql.jdbc.PgConnection;

/** Reports a commit that is going to be a rollback. */
final class PostgresCommitAdvice {
  private PostgresCommitAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  static void enter(@Advice.This PgConnection connection) {
    if (connection.getTransactionState() != TransactionState.FAILED) {
      return;
    }
    UncommittedRows.rollsBackInstead(connection);
    OpenTransaction transaction = Installed.engine().transactions().current();
    if (transaction != null) {
      transaction.rollsBackInstead();
    }
  }
}
