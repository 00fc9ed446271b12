package dev.holdfire.it.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Mutating;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import jakarta.transaction.UserTransaction;
import java.util.List;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.jta.JtaTransactionManager;
import org.springframework.transaction.reactive.AbstractReactiveTransactionManager;
import org.springframework.transaction.reactive.GenericReactiveTransaction;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Mono;

/** The transactions that Holdfire can only warn of. */
class UnfollowedIT {
  private final FarSide service = new FarSide();

  @ForkedTest
  void jtaIsFollowedOnlyUnderSpring() throws Exception {
    System.setProperty("ObjectStoreEnvironmentBean.objectStoreDir", "target/narayana");
    System.setProperty("com.arjuna.ats.arjuna.objectstore.objectStoreDir", "target/narayana");
    // It would listen on a socket.
    System.setProperty("CoordinatorEnvironmentBean.transactionStatusManagerEnable", "false");
    System.setProperty(
        "CoreEnvironmentBean.processImplementationClassName",
        "com.arjuna.ats.internal.arjuna.utils.UuidProcessId");
    UserTransaction jta = com.arjuna.ats.jta.UserTransaction.userTransaction();
    String key = Fork.unique();

    new TransactionTemplate(new JtaTransactionManager(jta))
        .executeWithoutResult(
            status -> {
              send(key);
              status.setRollbackOnly();
            });
    assertThatThrownBy(() -> send(key)).isInstanceOf(RepeatBlockedException.class);
    assertThat(Fork.log()).doesNotContain("does not follow");

    jta.begin();
    send(Fork.unique());
    send(Fork.unique());
    jta.rollback();
    assertThat(Fork.log()).containsOnlyOnce("a transaction that Spring did not begin");
  }

  @ForkedTest
  void aReactiveTransactionIsWarnedOfOnce() {
    TransactionalOperator operator = TransactionalOperator.create(new EmptyReactiveManager());
    Mono<String> write = operator.transactional(Mono.fromSupplier(() -> send(Fork.unique())));

    assertThat(List.of(write.block(), write.block())).containsExactly("#1", "#2");
    assertThat(Fork.log()).containsOnlyOnce("does not follow reactive transactions");
  }

  @ForkedTest
  void soIsATransactionalToolOutsideAnyKnownTransaction() {
    declared(Fork.unique());
    declared(Fork.unique());

    assertThat(Fork.log()).containsOnlyOnce("declared is declared transactional, but ran in no");
  }

  @Mutating
  String send(@IdempotencyKey String key) {
    return service.send(key);
  }

  @Mutating(transactional = true)
  void declared(String unused) {}

  /** R2DBC's and MongoDB's managers have the same base class. */
  private static final class EmptyReactiveManager extends AbstractReactiveTransactionManager {
    @Override
    protected Object doGetTransaction(TransactionSynchronizationManager context) {
      return new Object();
    }

    @Override
    protected Mono<Void> doBegin(
        TransactionSynchronizationManager context, Object transaction, TransactionDefinition how) {
      return Mono.empty();
    }

    @Override
    protected Mono<Void> doCommit(
        TransactionSynchronizationManager context, GenericReactiveTransaction status) {
      return Mono.empty();
    }

    @Override
    protected Mono<Void> doRollback(
        TransactionSynchronizationManager context, GenericReactiveTransaction status) {
      return Mono.empty();
    }
  }
}
