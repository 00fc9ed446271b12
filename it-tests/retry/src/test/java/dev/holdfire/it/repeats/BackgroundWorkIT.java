package dev.holdfire.it.repeats;

import static dev.holdfire.it.harness.Fork.guarded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.Holdfire;
import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import dev.holdfire.it.retry.Library;
import dev.holdfire.it.retry.Shop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;

/** A void {@code @Async} method is a write's trace, and no part of its call. */
class BackgroundWorkIT implements AutoCloseable {
  private final Shop shop = new Shop();
  private final CompletableFuture<Object> result = new CompletableFuture<>();
  private final AnnotationConfigApplicationContext context =
      new AnnotationConfigApplicationContext();

  @EnableAsync
  static class Background {
    @Async
    public void start(Runnable work) {
      work.run();
    }

    @Async
    public CompletableFuture<Integer> supply(Supplier<Integer> work) {
      return CompletableFuture.completedFuture(work.get());
    }
  }

  @ForkedTest(bothWays = true)
  void itKeepsItsRetriesWhileTheWriteStillRuns() {
    Background background = on(new SimpleAsyncTaskExecutor());

    shop.write(
        shop.item,
        () -> {
          background.start(() -> result.complete(attemptsOfARetry()));
          return Library.resultOf(result).toString();
        });

    assertThat(result).isCompletedWithValue(3);
  }

  @ForkedTest(bothWays = true)
  void workThatTheWriteCanWaitForIsInsideIt() {
    Background background = on(new SimpleAsyncTaskExecutor());

    String attempts =
        shop.write(
            shop.item,
            () -> Library.resultOf(background.supply(this::attemptsOfARetry)).toString());

    assertThat(attempts).isEqualTo(guarded() ? "1" : "3");
  }

  @ForkedTest
  void itKeepsItsScopeAfterThatHasClosed() {
    Background background = on(new SimpleAsyncTaskExecutor());
    CountDownLatch closed = new CountDownLatch(1);
    try (var unused = Holdfire.scope("acme")) {
      remember(shop.item, "acme's");
      shop.write(
          shop.item,
          () -> {
            background.start(
                () -> {
                  Waits.await(closed);
                  result.complete(remember(shop.item, "nobody's"));
                });
            return "started";
          });
    }
    closed.countDown();

    assertThat(Library.resultOf(result)).isEqualTo("acme's");
  }

  /** No other hook sees this executor, and the failed read would otherwise clear the write. */
  @ForkedTest(bothWays = true)
  void itIsATraceOnAnyExecutor() {
    Background background = on(Runnable::run);
    shop.stock.losingEveryAnswer();
    Supplier<String> body =
        () -> {
          background.start(() -> shop.orders.send("mail"));
          return shop.lookUp(shop.item);
        };

    assertThatThrownBy(() -> shop.write(shop.item, body)).hasMessageContaining("was lost");
    assertThatThrownBy(() -> shop.write(shop.item, body))
        .isInstanceOf(guarded() ? RepeatBlockedException.class : RuntimeException.class);
    assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 2);
  }

  @Mutating(dedupe = "1h")
  String remember(String question, @Incidental String answer) {
    return answer;
  }

  private int attemptsOfARetry() {
    return Library.SPRING_RETRY.fail(3, Shop::failLater).attempts();
  }

  private Background on(Executor executor) {
    context.registerBean("taskExecutor", Executor.class, () -> executor);
    context.registerBean(Background.class);
    context.refresh();
    return context.getBean(Background.class);
  }

  @Override
  public void close() {
    context.close();
  }
}
