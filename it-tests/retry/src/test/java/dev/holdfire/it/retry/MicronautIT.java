package dev.holdfire.it.retry;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static dev.holdfire.it.retry.Library.resultOf;
import static dev.holdfire.it.retry.Shop.failLater;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.supplyAsync;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.ForkedTest;
import io.micronaut.context.ApplicationContext;
import io.micronaut.context.event.ApplicationEventListener;
import io.micronaut.retry.event.RetryEvent;
import jakarta.inject.Singleton;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Micronaut's events and circuit breaker, in each of its forms. */
class MicronautIT {
  private final Shop shop = new Shop();

  @ForkedTest(bothWays = true)
  void aToolThatIsRetriedRunsOnce() {
    MicronautDesk desk = MicronautDesk.retrying(4);
    shop.orders.losingEveryAnswer();

    assertThatThrownBy(() -> desk.open(shop.item, shop.orders))
        .isInstanceOf(UncheckedIOException.class);

    assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 4);
    shop.orders.losingAnswers(0);
    assertThat(desk.open(unique(), shop.orders)).isEqualTo(guarded() ? "#2" : "#5");
  }

  @ForkedTest
  void aStopHasNoBackOffAndNoRetryEvent() {
    try (ApplicationContext context = MicronautDesk.start(4, "1h")) {
      MicronautDesk desk = context.getBean(MicronautDesk.class);
      AtomicInteger events = new AtomicInteger();
      context.getBean(Listener.class).action = events::incrementAndGet;

      eachForm(
          (form, shop) -> {
            shop.stock.losingEveryAnswer();

            assertThatThrownBy(() -> form.get(desk, () -> failLater(shop.orderAnew())))
                .isInstanceOf(IllegalStateException.class);
            assertThatThrownBy(() -> form.get(desk, () -> shop.lookUp(shop.item)))
                .as("a back-off that would outlast the budget")
                .isInstanceOf(UncheckedIOException.class);

            assertThat(List.of(shop.orders.count(), shop.stock.count())).containsOnly(1);
          });
      assertThat(events).hasValue(0);
    }
  }

  @ForkedTest(bothWays = true)
  void aListenersWriteStopsNothing() {
    try (ApplicationContext context = MicronautDesk.start(3, "1ms")) {
      MicronautDesk desk = context.getBean(MicronautDesk.class);

      eachForm(
          (form, shop) -> {
            context.getBean(Listener.class).action = shop::orderAnew;
            shop.stock.losingAnswers(2);

            assertThat(form.get(desk, () -> shop.lookUp(shop.item))).isEqualTo("#3");
            assertThat(shop.orders.count()).isEqualTo(2);
          });
    }
  }

  @ForkedTest(bothWays = true)
  void aStopOpensNoCircuitButOtherFailuresStillDo() {
    try (ApplicationContext context = MicronautDesk.start(4, "1ms")) {
      MicronautDesk desk = context.getBean(MicronautDesk.class);

      eachForm(
          (form, shop) -> {
            shop.orders.losingEveryAnswer();
            Supplier<String> healthy = () -> "closed";

            assertThatThrownBy(() -> form.getInBreaker(desk, shop::orderAnew))
                .isInstanceOf(UncheckedIOException.class);
            assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 4);
            assertThat(catchThrowable(() -> form.getInBreaker(desk, healthy)) == null)
                .isEqualTo(guarded());

            assertThatThrownBy(() -> form.getInBreaker(desk, () -> shop.orders.send("no tool")))
                .isInstanceOf(UncheckedIOException.class);
            assertThat(shop.orders.count()).isEqualTo(guarded() ? 5 : 4);
            assertThatThrownBy(() -> form.getInBreaker(desk, healthy))
                .isInstanceOf(UncheckedIOException.class);
          });
    }
  }

  @ForkedTest
  void aRefusalThatALaterAttemptThrowsReachesTheCallerOfAStage() {
    shop.orders.losingEveryAnswer();
    assertThatThrownBy(() -> shop.order(shop.item)).isInstanceOf(UncheckedIOException.class);
    AtomicInteger attempts = new AtomicInteger();

    var result =
        MicronautDesk.retrying(4)
            .stage(
                () ->
                    attempts.incrementAndGet() == 1
                        ? supplyAsync(Shop::failLater)
                        : completedFuture(shop.order(shop.item)));

    assertThatThrownBy(() -> resultOf(result)).isInstanceOf(RepeatBlockedException.class);
  }

  @ForkedTest(bothWays = true)
  void whatASubscriberWritesIsNoPartOfTheAttempt() {
    shop.stock.losingAnswers(2);
    Flux<String> source = Flux.just("first").concatWith(Mono.fromSupplier(() -> shop.lookUp("x")));

    List<String> orders =
        Flux.from(MicronautDesk.retrying(3).publisher(source))
            .map(element -> shop.orderAnew())
            .collectList()
            .block();

    assertThat(orders).containsExactly("#1", "#2", "#3", "#4");
  }

  @ForkedTest(bothWays = true)
  void publishersThatWrapEachOtherShareOneCapAndOneStop() {
    MicronautDesk desk = MicronautDesk.retrying(2);
    shop.orders.losingEveryAnswer();
    shop.stock.losingEveryAnswer();

    for (Supplier<String> work :
        List.<Supplier<String>>of(shop::orderAnew, () -> shop.lookUp("x"))) {
      Mono<String> nested =
          Mono.from(desk.publisher(Flux.defer(() -> desk.publisher(Mono.fromSupplier(work)))));
      assertThatThrownBy(nested::block).isInstanceOf(UncheckedIOException.class);
    }

    assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 4);
    assertThat(shop.stock.count()).isEqualTo(guarded() ? 3 : 4);
  }

  private static void eachForm(Cases.Body<Form> body) {
    Cases.each(List.of(Form.values()), body);
  }

  private enum Form {
    BLOCKING,
    STAGE,
    PUBLISHER;

    String get(MicronautDesk desk, Supplier<String> work) {
      return switch (this) {
        case BLOCKING -> desk.call(work);
        case STAGE -> resultOf(desk.stage(() -> supplyAsync(work, Library.POOL)));
        case PUBLISHER -> resultOf(Mono.from(desk.publisher(Mono.fromSupplier(work))).toFuture());
      };
    }

    String getInBreaker(MicronautDesk desk, Supplier<String> work) {
      return switch (this) {
        case BLOCKING -> desk.callInBreaker(work);
        case STAGE -> resultOf(desk.stageInBreaker(() -> supplyAsync(work, Library.POOL)));
        case PUBLISHER ->
            resultOf(Mono.from(desk.publisherInBreaker(Mono.fromSupplier(work))).toFuture());
      };
    }
  }

  @Singleton
  static class Listener implements ApplicationEventListener<RetryEvent> {
    volatile Runnable action = () -> {};

    @Override
    public void onApplicationEvent(RetryEvent event) {
      action.run();
    }
  }
}
