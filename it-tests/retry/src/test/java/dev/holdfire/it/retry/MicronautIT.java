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
import java.util.function.Function;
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
  void oneStopOpensNoCircuitButOtherFailuresStillDo() {
    eachBreaker(
        (breaker, shop) -> {
          shop.orders.losingEveryAnswer();

          assertThatThrownBy(() -> breaker.apply(shop::orderAnew))
              .isInstanceOf(UncheckedIOException.class);
          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 4);
          assertThat(isClosed(breaker)).isEqualTo(guarded());

          assertThatThrownBy(() -> breaker.apply(() -> shop.orders.send("no tool")))
              .isInstanceOf(UncheckedIOException.class);
          assertThat(shop.orders.count()).isEqualTo(guarded() ? 5 : 4);
          assertThat(isClosed(breaker)).isFalse();
        });
  }

  @ForkedTest(bothWays = true)
  void stoppedWritesOpenTheCircuitAfterAsManyFailuresAsEver() {
    eachBreaker(
        (breaker, shop) -> {
          shop.orders.losingEveryAnswer();

          BreakersIT.failRepeatedly(item -> breaker.apply(() -> shop.order(item)));

          assertThat(shop.orders.count()).isEqualTo(4);
          assertThat(shop.orders.requests().stream().distinct()).hasSize(guarded() ? 4 : 1);
          assertThat(isClosed(breaker)).isFalse();
        });
  }

  @ForkedTest(bothWays = true)
  void soDoReadsThatAreStoppedAtTheCap() {
    eachBreaker(
        (breaker, shop) -> {
          shop.stock.losingEveryAnswer();

          BreakersIT.failRepeatedly(item -> breaker.apply(() -> shop.lookUp(item)));

          assertThat(shop.stock.count()).isEqualTo(4);
          assertThat(shop.stock.requests().stream().distinct()).hasSize(guarded() ? 2 : 1);
          assertThat(isClosed(breaker)).isFalse();
        });
  }

  @ForkedTest
  void refusalsOfOneHeldCallOpenNoCircuit() {
    eachBreaker(
        (breaker, shop) -> {
          shop.orders.losingAnswers(1);

          BreakersIT.failRepeatedly(unused -> breaker.apply(() -> shop.order(shop.item)));

          assertThat(breaker.apply(shop::orderAnew)).isEqualTo("#2");
        });
  }

  @ForkedTest(bothWays = true)
  void aBreakerThatAddsUpItsDelaysOpensToo() {
    try (ApplicationContext context = MicronautDesk.start(1000, "1ms")) {
      MicronautDesk desk = context.getBean(MicronautDesk.class);
      shop.orders.losingEveryAnswer();

      BreakersIT.failRepeatedly(item -> desk.callInTimedBreaker(() -> shop.order(item)));

      // Early versions lengthen each delay, whatever the multiplier.
      assertThat(shop.orders.count()).isBetween(3, 4);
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

  /** Each form has a breaker of its own, which allows four attempts. */
  private static void eachBreaker(Cases.Body<Function<Supplier<String>, String>> body) {
    try (ApplicationContext context = MicronautDesk.start(4, "1ms")) {
      MicronautDesk desk = context.getBean(MicronautDesk.class);
      eachForm((form, shop) -> body.run(work -> form.getInBreaker(desk, work), shop));
    }
  }

  private static boolean isClosed(Function<Supplier<String>, String> breaker) {
    return catchThrowable(() -> assertThat(breaker.apply(() -> "healthy")).isNotNull()) == null;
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
