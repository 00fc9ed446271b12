package dev.holdfire.agent.integration.host.transaction;

import dev.holdfire.agent.engine.Transactions;
import dev.holdfire.agent.integration.Installed;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.CannotCreateTransactionException;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionSynchronization;

/** Reports the life of a transaction. Its status object is the handle. */
final class ManagerAdvice {
  private static final Transactions TRANSACTIONS = Installed.engine().transactions();

  private ManagerAdvice() {}

  static final class Begin {
    private Begin() {}

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(
        @Advice.This Object manager,
        @Advice.Argument(0) @Nullable TransactionDefinition definition,
        @Advice.Return @Nullable TransactionStatus returned,
        @Advice.Thrown @Nullable Throwable error) {
      if (error instanceof CannotCreateTransactionException) {
        TRANSACTIONS.failedToBegin();
      }
      if (!(returned instanceof DefaultTransactionStatus status)) {
        return;
      }
      String method = definition == null ? null : definition.getName();
      if (status.isNewTransaction()) {
        TRANSACTIONS.began(status, manager, method, status.isReadOnly());
      } else if (status.hasTransaction()) {
        TRANSACTIONS.joined(status, manager, method);
        if (status.hasSavepoint()) {
          TRANSACTIONS.savepointSet(status, status);
        }
      } else if (status.getSuspendedResources() != null) {
        TRANSACTIONS.suspended(status);
      }
    }
  }

  /** JPA and JTA managers commit a transaction that is marked rollback-only, to roll it back. */
  static DefaultTransactionStatus commits(DefaultTransactionStatus status, Object manager) {
    Transactions.Begun transaction = TRANSACTIONS.begunWith(status);
    if (transaction != null) {
      transaction.commitSent();
      if (status.isGlobalRollbackOnly()) {
        transaction.rollsBackInstead();
      }
    }
    return status;
  }

  /** Before the application's callbacks, which may repeat a write or throw. */
  static final class Committed {
    private Committed() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.Argument(0) Object status) {
      Transactions.Begun transaction = TRANSACTIONS.begunWith(status);
      if (transaction != null) {
        transaction.committed();
      }
    }
  }

  static final class Completed {
    private Completed() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.Argument(0) Object status, @Advice.Argument(1) int how) {
      Transactions.Begun transaction = TRANSACTIONS.begunWith(status);
      if (transaction != null) {
        transaction.completed(how == TransactionSynchronization.STATUS_ROLLED_BACK);
      }
    }
  }

  static final class End {
    private End() {}

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Argument(0) Object status, @Advice.Thrown @Nullable Throwable error) {
      Transactions.Begun transaction = error == null ? null : TRANSACTIONS.begunWith(status);
      TRANSACTIONS.released(status);
      if (transaction != null && error != null) {
        transaction.failed(error, CommitErrors.proveRollback(error));
      }
    }
  }
}
