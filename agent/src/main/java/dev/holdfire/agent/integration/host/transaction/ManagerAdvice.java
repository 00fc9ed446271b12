package dev.holdfire.agent.integration.host.transaction;

import dev.holdfire.agent.engine.evidence.Steps;
import dev.holdfire.agent.engine.guard.Witness;
import dev.holdfire.agent.engine.transaction.OpenTransaction;
import dev.holdfire.agent.engine.transaction.Transactions;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.integration.Installed;
import java.util.Set;
import java.util.regex.Pattern;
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

  private static final String KAFKA =
      "org.springframework.kafka.transaction.KafkaTransactionManager";
  private static final Pattern OVER_JDBC =
      Pattern.compile("org\\.springframework\\..*\\.(DataSource|Jpa|Hibernate)TransactionManager");

  /** Spring Batch's has no resource of its own, but a template's messages may wait for it. */
  private static final Set<String> ONLY_MESSAGES =
      Set.of(
          "org.springframework.jms.connection.JmsTransactionManager",
          "org.springframework.amqp.rabbit.transaction.RabbitTransactionManager",
          "org.springframework.batch.support.transaction.ResourcelessTransactionManager",
          "org.springframework.batch.infrastructure.support.transaction.ResourcelessTransactionManager");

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
        OpenTransaction begun = TRANSACTIONS.began(status, manager, method, status.isReadOnly());
        if (Classes.descendsFrom(manager.getClass(), KAFKA::equals)) {
          begun.belongsToBroker();
        } else if (Classes.descendsFrom(manager.getClass(), ONLY_MESSAGES::contains)) {
          begun.holdsOnlyMessages();
        }
      } else if (status.hasTransaction()) {
        TRANSACTIONS.joined(status, manager, method);
        if (status.hasSavepoint()) {
          TRANSACTIONS.savepointSet(status, status);
        }
      }
    }
  }

  /** The manager has found a transaction in place. This runs before {@link Begin} does. */
  static final class Existing {
    private Existing() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.This Object manager, @Advice.Return TransactionStatus returned) {
      if (returned instanceof DefaultTransactionStatus status
          && (status.isNewTransaction() || !status.hasTransaction())) {
        TRANSACTIONS.suspended(status, manager);
      }
    }
  }

  /** JPA and JTA managers commit a transaction that is marked rollback-only, to roll it back. */
  static DefaultTransactionStatus commits(DefaultTransactionStatus status, Object manager) {
    OpenTransaction transaction = TRANSACTIONS.begunWith(status);
    Steps steps = Witness.steps();
    // What any other manager commits is not seen.
    if (steps != null
        && !status.isReadOnly()
        && !Classes.descendsFrom(manager.getClass(), OVER_JDBC.asMatchPredicate())) {
      steps.trace();
    }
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
      OpenTransaction transaction = TRANSACTIONS.begunWith(status);
      if (transaction != null) {
        transaction.committed();
      }
    }
  }

  static final class Completed {
    private Completed() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.Argument(0) Object status, @Advice.Argument(1) int how) {
      OpenTransaction transaction = TRANSACTIONS.begunWith(status);
      if (transaction != null) {
        transaction.completed(how == TransactionSynchronization.STATUS_ROLLED_BACK);
      }
    }
  }

  static final class End {
    private End() {}

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Argument(0) Object status, @Advice.Thrown @Nullable Throwable error) {
      OpenTransaction transaction = error == null ? null : TRANSACTIONS.begunWith(status);
      TRANSACTIONS.released(status);
      if (transaction != null && error != null) {
        transaction.failed(error, CommitErrors.proveRollback(error));
      }
    }
  }
}
