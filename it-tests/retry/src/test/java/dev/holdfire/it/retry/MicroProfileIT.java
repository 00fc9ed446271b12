package dev.holdfire.it.retry;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static dev.holdfire.it.retry.Shop.failLater;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.ForkedTest;
import io.smallrye.config.inject.ConfigExtension;
import io.smallrye.faulttolerance.FaultToleranceExtension;
import jakarta.enterprise.context.ApplicationScoped;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.eclipse.microprofile.faulttolerance.Asynchronous;
import org.eclipse.microprofile.faulttolerance.Fallback;
import org.eclipse.microprofile.faulttolerance.Retry;
import org.eclipse.microprofile.faulttolerance.Timeout;
import org.eclipse.microprofile.faulttolerance.exceptions.TimeoutException;
import org.jboss.weld.environment.se.Weld;

/** MicroProfile's annotations, in a CDI container. Each retries three times by default. */
class MicroProfileIT {
  private final Shop shop = new Shop();

  @ForkedTest(bothWays = true)
  void aToolThatIsRetriedRunsOnce() {
    shop.orders.losingEveryAnswer();

    assertThatThrownBy(() -> Container.DESK.open(shop.item, shop.orders))
        .isInstanceOf(UncheckedIOException.class);

    assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 4);
    shop.orders.losingAnswers(0);
    assertThat(Container.DESK.open(unique(), shop.orders)).isEqualTo(guarded() ? "#2" : "#5");
  }

  @ForkedTest(bothWays = true)
  void aReadIsRetriedUpToTheCap() {
    shop.stock.losingEveryAnswer();

    assertThatThrownBy(() -> Container.DESK.find(shop.item, shop.stock))
        .isInstanceOf(UncheckedIOException.class);

    assertThat(shop.stock.count()).isEqualTo(guarded() ? 3 : 4);
  }

  @ForkedTest(bothWays = true)
  void aFallbackRunsAfterAStopAndMayWrite() {
    assertThat(Container.DESK.withFallback(() -> failLater(shop.orderAnew()), shop))
        .isEqualTo("queued");

    assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 4);
  }

  @ForkedTest(bothWays = true)
  void anAsynchronousToolRunsOnce() {
    shop.orders.losingEveryAnswer();

    assertThatThrownBy(() -> Library.resultOf(Container.DESK.openLater(shop.item, shop.orders)))
        .isInstanceOf(UncheckedIOException.class);

    assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 4);
  }

  @ForkedTest(bothWays = true)
  void aStageThatOutlivesItsTimeoutWritesOnceAndItsFallbackMayWrite() {
    SlowWrite slow = new SlowWrite();

    assertThat(Library.resultOf(Container.DESK.stageWithTimeout(slow, shop))).isEqualTo("queued");

    slow.finishAndExpect(guarded() ? 1 : 4);
  }

  @ForkedTest(bothWays = true)
  void aFutureThatOutlivesItsTimeoutWritesOnce() {
    SlowWrite slow = new SlowWrite();

    assertThatThrownBy(() -> Container.DESK.futureWithTimeout(slow).get())
        .hasCauseInstanceOf(TimeoutException.class);

    slow.finishAndExpect(guarded() ? 1 : 4);
  }

  /** Started by the first test that needs it, in the fork only. */
  private static final class Container {
    static {
      System.setProperty("org.jboss.logging.provider", "slf4j");
    }

    static final Desk DESK =
        new Weld()
            .disableDiscovery()
            .skipShutdownHook()
            .addExtensions(new FaultToleranceExtension(), new ConfigExtension())
            .addBeanClass(Desk.class)
            .initialize()
            .select(Desk.class)
            .get();
  }

  @ApplicationScoped
  @Retry(jitter = 0)
  public static class Desk {
    @Mutating
    public String open(String title, @Incidental FarSide tickets) {
      return tickets.send(title);
    }

    @ReadOnly
    public String find(String item, @Incidental FarSide stock) {
      return stock.send(item);
    }

    @Mutating
    @Asynchronous
    public CompletionStage<String> openLater(String title, @Incidental FarSide tickets) {
      return completedFuture(tickets.send(title));
    }

    @Fallback(fallbackMethod = "queue")
    public String withFallback(Supplier<String> work, Shop shop) {
      return work.get();
    }

    @Asynchronous
    @Timeout(200)
    @Fallback(fallbackMethod = "queueLater")
    public CompletionStage<String> stageWithTimeout(Supplier<String> work, Shop shop) {
      return completedFuture(work.get());
    }

    @Asynchronous
    @Timeout(200)
    public Future<String> futureWithTimeout(Supplier<String> work) {
      return completedFuture(work.get());
    }

    String queue(Supplier<String> work, Shop shop) {
      return shop.write(unique(), () -> "queued");
    }

    CompletionStage<String> queueLater(Supplier<String> work, Shop shop) {
      return completedFuture(queue(work, shop));
    }
  }
}
