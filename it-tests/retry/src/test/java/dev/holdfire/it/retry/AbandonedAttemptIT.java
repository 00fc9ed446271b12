package dev.holdfire.it.retry;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static dev.holdfire.it.harness.Waits.await;
import static dev.holdfire.it.retry.Cases.eachLibrary;
import static dev.holdfire.it.retry.Cases.eachNesting;
import static dev.holdfire.it.retry.Shop.failLater;
import static java.util.concurrent.CompletableFuture.supplyAsync;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.ForkedTest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Work that goes on after its attempt has stopped waiting for it. */
class AbandonedAttemptIT {
  @ForkedTest(bothWays = true)
  void aTimedOutAttemptMayNotBeginAWriteAfterItsSuccessorDid() {
    eachLibrary(
        (library, shop) -> {
          Straggler first = new Straggler(() -> shop.order(shop.item));

          String result =
              library.retry(3, () -> first.isStarted() ? shop.order(shop.item) : first.timeOut());
          Throwable late = catchThrowable(first::finish);

          assertThat(result).isEqualTo("#1");
          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 2);
          assertThat(late instanceof RepeatBlockedException).isEqualTo(guarded());
          assertThat(shop.order(shop.item)).isEqualTo(guarded() ? "#2" : "#3");
        });
  }

  @ForkedTest(bothWays = true)
  void itsRefusedWriteDoesNotGetInTheWayOfItsSuccessor() {
    eachLibrary(
        (library, shop) -> {
          Straggler first = new Straggler(() -> shop.order(shop.item));

          String result =
              library.retry(
                  3,
                  () -> {
                    if (!first.isStarted()) {
                      return first.timeOut();
                    }
                    assertThat(catchThrowable(first::finish) instanceof RepeatBlockedException)
                        .isEqualTo(guarded());
                    return shop.order(shop.item);
                  });

          assertThat(result).isEqualTo(guarded() ? "#1" : "#2");
        });
  }

  @ForkedTest(bothWays = true)
  void aRetryOfItsOwnDoesNotLetItWrite() {
    eachNesting(
        (outer, inner, shop) -> {
          Straggler first = new Straggler(() -> inner.retry(3, shop::orderAnew));

          outer.retry(3, () -> first.isStarted() ? shop.orderAnew() : first.timeOut());

          assertThat(catchThrowable(first::finish) instanceof RepeatBlockedException)
              .isEqualTo(guarded());
          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 2);
        });
  }

  @ForkedTest(bothWays = true)
  void workLeftByAnInnerSuccessIsAbandonedWithTheOuterAttempt() {
    eachNesting(
        (outer, inner, shop) -> {
          Straggler first = new Straggler(shop::orderAnew);

          outer.retry(
              3,
              () -> first.isStarted() ? shop.orderAnew() : failLater(inner.retry(3, first::start)));

          assertThat(catchThrowable(first::finish) instanceof RepeatBlockedException)
              .isEqualTo(guarded());
          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 2);
        });
  }

  @ForkedTest(bothWays = true)
  void itMayStillRead() {
    eachLibrary(
        (library, shop) -> {
          Straggler first = new Straggler(() -> shop.lookUp(shop.item));

          library.retry(3, () -> first.isStarted() ? "done" : first.timeOut());

          assertThat(first.finish()).isEqualTo("#1");
        });
  }

  @ForkedTest(bothWays = true)
  void workLeftByASuccessfulAttemptMayWrite() {
    eachLibrary(
        (library, shop) -> {
          shop.stock.losingAnswers(1);
          Straggler background = new Straggler(shop::orderAnew);

          library.retry(3, () -> shop.lookUp(shop.item) + background.start());

          assertThat(background.finish()).isEqualTo("#1");
        });
  }

  @ForkedTest(bothWays = true)
  void aTimeoutWhileTheWriteIsRunningStopsTheRetry() {
    eachLibrary(
        (library, shop) -> {
          CountDownLatch answer = new CountDownLatch(1);
          List<CompletableFuture<String>> writes = new CopyOnWriteArrayList<>();

          library.fail(
              3,
              () -> {
                CountDownLatch sent = new CountDownLatch(1);
                Supplier<String> slow =
                    () -> {
                      String number = shop.orders.send(shop.item);
                      sent.countDown();
                      await(answer);
                      return number;
                    };
                writes.add(supplyAsync(() -> shop.write(unique(), slow), Library.POOL));
                await(sent);
                throw timeout();
              });
          answer.countDown();

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
          assertThat(Library.resultOf(writes.get(0))).isEqualTo("#1");
        });
  }

  private static RuntimeException timeout() {
    return new IllegalStateException(new TimeoutException());
  }

  /** A pooled task that is held up until {@link #finish}. */
  private static final class Straggler {
    private final CountDownLatch resume = new CountDownLatch(1);
    private final Supplier<String> work;
    private volatile CompletableFuture<String> result;

    Straggler(Supplier<String> work) {
      this.work = work;
    }

    String start() {
      result =
          supplyAsync(
              () -> {
                await(resume);
                return work.get();
              },
              Library.POOL);
      return "started";
    }

    String timeOut() {
      start();
      throw timeout();
    }

    boolean isStarted() {
      return result != null;
    }

    String finish() {
      resume.countDown();
      return Library.resultOf(result);
    }
  }
}
