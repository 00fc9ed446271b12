package dev.holdfire.it.transaction;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.servers.Servers;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.retry.support.RetryTemplate;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** What the transaction tests share. */
@ExtendWith(Servers.WithDatabase.class)
abstract class TransactionCase {
  Orders orders = new Orders();
  String name = Fork.unique();
  private PlatformTransactionManager manager;

  /** Runs the case afresh under plain JDBC, Boot's JDBC manager and JPA. */
  void onEachManager(Runnable test) {
    for (PlatformTransactionManager each : Database.managers()) {
      manager = each;
      orders = new Orders();
      name = Fork.unique();
      try {
        test.run();
      } catch (AssertionError | RuntimeException failure) {
        throw new AssertionError("Under " + each.getClass().getSimpleName(), failure);
      }
    }
  }

  TransactionTemplate template(int propagation) {
    TransactionTemplate template =
        new TransactionTemplate(manager != null ? manager : Database.JDBC);
    template.setPropagationBehavior(propagation);
    return template;
  }

  TransactionTemplate template() {
    return template(TransactionDefinition.PROPAGATION_REQUIRED);
  }

  <T> T committed(Supplier<T> work) {
    return template().execute(status -> work.get());
  }

  void inTransaction(Runnable work) {
    template().executeWithoutResult(status -> work.run());
  }

  void rolledBack(Runnable work) {
    rolledBack(TransactionDefinition.PROPAGATION_REQUIRED, work);
  }

  void rolledBack(int propagation, Runnable work) {
    template(propagation)
        .executeWithoutResult(
            status -> {
              work.run();
              status.setRollbackOnly();
            });
  }

  int rows() {
    return Database.rows(name);
  }

  static RetryTemplate retry(int attempts) {
    return RetryTemplate.builder().maxAttempts(attempts).noBackoff().build();
  }

  static Runnable times(int count, Runnable action) {
    AtomicInteger left = new AtomicInteger(count);
    return () -> {
      if (left.getAndDecrement() > 0) {
        action.run();
      }
    };
  }

  static void fail() {
    throw new IllegalStateException("a later step failed");
  }

  static void onAnotherThread(Runnable work) {
    CompletableFuture.runAsync(work, task -> new Thread(task).start()).join();
  }

  static void assertRefused(String because, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOf(RepeatBlockedException.class)
        .hasMessageContaining(because);
  }

  static void assertInDoubt(ThrowingCallable call) {
    assertRefused("an identical call ended", call);
  }
}
