package dev.holdfire.it.reactive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.Holdfire;
import dev.holdfire.KeyReuseException;
import dev.holdfire.Outcome;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.reactive.LazyDesk.Style;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import reactor.core.publisher.Mono;

/** Tools whose work is done at each subscription, for every lazy type. */
class LazyToolsIT {
  private static LazyDesk desk() {
    return new LazyDesk(Style.LAZY);
  }

  @ForkedTest(bothWays = true)
  void subscribingAgainAfterALostAnswerIsRefused() {
    Shape.each(
        shape -> {
          LazyDesk desk = desk().losing(1);
          Mono<List<Object>> value = shape.call(desk);
          assertThatThrownBy(value::block).isInstanceOf(UncheckedIOException.class);
          Throwable second = catchThrowable(value::block);
          assertThat(second instanceof RepeatBlockedException).isEqualTo(Fork.guarded());
          assertThat(desk.count()).isEqualTo(Fork.guarded() ? 1 : 2);
        });
    assertThat(Fork.log()).doesNotContain("not protected");
  }

  @ForkedTest
  void callingAgainIsRefusedByASignalUntilTheDoubtIsResolved() {
    Shape.each(
        shape -> {
          LazyDesk desk = desk().losing(1);
          Throwable lost = catchThrowable(shape.call(desk)::block);
          Mono<List<Object>> repeat = shape.call(desk);
          assertThatThrownBy(repeat::block)
              .isInstanceOf(RepeatBlockedException.class)
              .cause()
              .isSameAs(lost);

          Holdfire.resolve(Holdfire.explain(lost).get(0).id(), Outcome.NOT_APPLIED);
          assertThat(repeat.block()).isEqualTo(shape.items("#2"));
        });
  }

  @ForkedTest(bothWays = true)
  void aRetryIsStoppedWhetherItSubscribesOrCallsAgain() {
    Shape.each(
        shape -> {
          LazyDesk subscribed = desk().losing(9);
          LazyDesk called = desk();
          assertThatThrownBy(shape.call(subscribed).retry(2)::block)
              .isInstanceOf(UncheckedIOException.class);
          assertThatThrownBy(
                  Mono.defer(() -> shape.call(called))
                          .then(Mono.error(new IllegalStateException()))
                          .retry(2)
                      ::block)
              .isInstanceOf(IllegalStateException.class);
          assertThat(List.of(subscribed.count(), called.count()))
              .containsOnly(Fork.guarded() ? 1 : 3);
        });
  }

  @ForkedTest
  void aValueThatNobodySubscribesToHoldsNothing() {
    Shape.each(
        shape -> {
          LazyDesk desk = desk();
          Mono<List<Object>> early = shape.call(desk);
          desk.answered = new CompletableFuture<>();
          CompletableFuture<List<Object>> running = shape.call(desk).toFuture();
          Mono<List<Object>> meanwhile = shape.call(desk);
          desk.answered.complete(null);

          assertThat(running.join()).isEqualTo(shape.items("#1"));
          assertThat(shape.call(desk).block()).isEqualTo(shape.items("#2"));
          assertThat(meanwhile.block()).isEqualTo(shape.items("#3"));
          assertThat(early.repeat(1).blockLast()).isEqualTo(shape.items("#5"));
        });
  }

  @ForkedTest
  void aTwinOfARunningSubscriptionIsRefused() {
    Shape.each(
        shape -> {
          LazyDesk desk = desk();
          desk.answered = new CompletableFuture<>();
          Mono<List<Object>> value = shape.call(desk);
          CompletableFuture<List<Object>> first = value.toFuture();
          assertThatThrownBy(value::block).isInstanceOf(RepeatBlockedException.class);
          desk.answered.complete(null);
          assertThat(first.join()).isEqualTo(shape.items("#1"));
        });
  }

  @ForkedTest
  void cancellingLeavesTheOutcomeUnknown() {
    Shape.each(
        shape -> {
          LazyDesk desk = desk();
          desk.answered = new CompletableFuture<>();
          shape.call(desk).subscribe().dispose();
          desk.answered.complete(null);
          assertThatThrownBy(shape.call(desk)::block)
              .isInstanceOf(RepeatBlockedException.class)
              .hasMessageContaining("CancellationException");
          assertThat(desk.count()).isEqualTo(1);
        });
  }

  @ForkedTest
  void aKeyReplaysTheStoredItems() {
    Shape.each(
        shape -> {
          LazyDesk desk = desk();
          String key = Fork.unique();
          Mono<List<Object>> value = shape.call(desk, key);
          assertThat(List.of(value.block(), value.block(), shape.call(desk, key).block()))
              .containsOnly(shape.items("#1"));
          assertThat(shape.call(desk, Fork.unique()).block()).isEqualTo(shape.items("#2"));
          assertThatThrownBy(shape.call(desk(), key)::block).isInstanceOf(KeyReuseException.class);
        });
  }

  @ForkedTest
  @SuppressWarnings("try")
  void aRequestHoldsForAValueThatIsSubscribedToAfterIt() {
    Shape.each(
        shape -> {
          LazyDesk desk = desk();
          String request = Fork.unique();
          for (int run = 0; run < 2; run++) {
            Mono<List<Object>> both;
            try (var unused = Holdfire.request(request)) {
              Mono<List<Object>> neverSubscribedTo = shape.call(desk);
              both = shape.call(desk).then(shape.call(desk)).switchIfEmpty(neverSubscribedTo);
            }
            assertThat(both.block()).isEqualTo(shape.items("#2"));
          }
          assertThat(desk.count()).isEqualTo(2);
        });
  }

  @ForkedTest
  @SuppressWarnings("try")
  void soDoesAScope() {
    Shape.each(
        shape -> {
          LazyDesk desk = desk().losing(1);
          Mono<List<Object>> ofTenant;
          try (var unused = Holdfire.scope("north")) {
            ofTenant = shape.call(desk);
          }
          assertThatThrownBy(ofTenant::block).isInstanceOf(UncheckedIOException.class);
          assertThat(shape.call(desk).block()).isEqualTo(shape.items("#2"));
          Mono<List<Object>> ofNobody = shape.call(desk);
          try (var unused = Holdfire.scope("north")) {
            assertThatThrownBy(ofNobody::block).isInstanceOf(RepeatBlockedException.class);
          }
        });
  }

  @ForkedTest
  void theBodyAndThePipelineSeeOneInvocation() {
    Shape.each(
        shape -> {
          LazyDesk desk = desk();
          shape.call(desk).block();
          assertThat(desk.seen)
              .hasSize(2)
              .containsOnly(desk.seen.get(0))
              .allMatch(seen -> seen.endsWith("/1"));
        });
  }

  @ForkedTest(settings = "after-write=replay")
  void withReplayARetryGetsTheStoredItems() {
    Each.of(
        Style.values(),
        style ->
            Shape.each(
                shape -> {
                  LazyDesk desk = new LazyDesk(style);
                  AtomicInteger attempts = new AtomicInteger();
                  List<Object> items =
                      Mono.defer(() -> shape.call(desk))
                          .filter(unused -> attempts.incrementAndGet() == 3)
                          .single()
                          .retry(2)
                          .block();
                  assertThat(items).isEqualTo(shape.items("#1"));
                  assertThat(desk.count()).isEqualTo(1);
                }));
  }

  @ForkedTest(settings = "mode=observe")
  void observeModeChangesNothing() {
    Shape.each(
        shape -> {
          LazyDesk desk = desk().losing(2);
          String key = Fork.unique();
          assertThat(shape.call(desk, key).retry(2).block()).isEqualTo(shape.items("#3"));
          assertThat(shape.call(desk, key).block()).isEqualTo(shape.items("#4"));

          LazyDesk eager = new LazyDesk(Style.FUTURE).losing(1);
          assertThatThrownBy(shape.call(eager)::block).isInstanceOf(UncheckedIOException.class);
          Mono<List<Object>> repeat = shape.call(eager);
          assertThat(eager.count()).isEqualTo(2);
          assertThat(repeat.block()).isEqualTo(shape.items("#2"));
        });
  }
}
