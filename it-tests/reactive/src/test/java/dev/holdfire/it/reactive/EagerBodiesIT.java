package dev.holdfire.it.reactive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import dev.holdfire.it.reactive.LazyDesk.Style;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import reactor.core.publisher.Mono;

/** Tools that return a lazy type, but write as they are called. */
class EagerBodiesIT {
  private static void each(java.util.function.BiConsumer<Shape, LazyDesk> test) {
    Each.of(
        new Style[] {Style.FUTURE, Style.BLOCKING},
        style -> Shape.each(shape -> test.accept(shape, new LazyDesk(style))));
  }

  @ForkedTest(bothWays = true)
  void theBodyDoesNotRunAgainAfterALostAnswer() {
    each(
        (shape, desk) -> {
          desk.losing(1);
          assertThatThrownBy(() -> shape.call(desk).block())
              .isInstanceOf(UncheckedIOException.class);
          Mono<List<Object>> repeat = shape.call(desk);
          assertThat(catchThrowable(repeat::block) instanceof RepeatBlockedException)
              .isEqualTo(Fork.guarded());
          assertThat(desk.count()).isEqualTo(Fork.guarded() ? 1 : 2);
        });
  }

  @ForkedTest(bothWays = true)
  void aRetryThatCallsAgainIsStoppedEvenIfItNeverSubscribes() {
    each(
        (shape, desk) -> {
          Mono<?> attempt =
              Mono.fromRunnable(() -> shape.call(desk))
                  .then(Mono.error(new IllegalStateException()));
          assertThatThrownBy(attempt.retry(2)::block).isInstanceOf(IllegalStateException.class);
          assertThat(desk.count()).isEqualTo(Fork.guarded() ? 1 : 3);
        });
  }

  @ForkedTest
  void aRetryWithoutLimitThatOnlySubscribesAgainEnds() {
    Shape.each(
        shape -> {
          LazyDesk desk = new LazyDesk(Style.FUTURE).losing(1);
          assertThatThrownBy(shape.call(desk).retry()::block)
              .isInstanceOf(UncheckedIOException.class);
        });
  }

  @ForkedTest
  void aTwinIsRefusedThoughNobodyHasSubscribedToTheFirst() {
    Shape.each(
        shape -> {
          LazyDesk desk = new LazyDesk(Style.FUTURE);
          desk.answered = new CompletableFuture<>();
          Mono<List<Object>> first = shape.call(desk);
          Mono<List<Object>> twin = shape.call(desk);
          desk.answered.complete(null);

          assertThat(first.block()).isEqualTo(shape.items("#1"));
          assertThatThrownBy(twin::block).isInstanceOf(RepeatBlockedException.class);
          assertThat(desk.count()).isEqualTo(1);
        });
  }

  @ForkedTest
  void aSuccessThatNobodySubscribedToDoesNotHoldTheNextCall() {
    each(
        (shape, desk) -> {
          Mono<List<Object>> first = shape.call(desk);
          Mono<List<Object>> second = shape.call(desk);
          assertThat(desk.count()).isEqualTo(2);
          assertThat(first.block()).isEqualTo(shape.items("#1"));
          assertThat(second.block()).isEqualTo(shape.items("#2"));
        });
  }

  @ForkedTest
  void aKeyIsWrittenOnceThoughBothCallsComeBeforeAnySubscriber() {
    each(
        (shape, desk) -> {
          String key = Fork.unique();
          Mono<List<Object>> first = shape.call(desk, key);
          Mono<List<Object>> second = shape.call(desk, key);
          assertThat(List.of(first.block(), second.block())).containsOnly(shape.items("#1"));
          assertThat(desk.count()).isEqualTo(1);
        });
  }

  @ForkedTest
  void aFailureThatNobodySubscribedToIsInDoubtOnceItIsCollected() {
    LazyDesk desk = new LazyDesk(Style.FUTURE).losing(1);
    Mono<?> unused = Mono.fromRunnable(() -> Shape.MONO.call(desk));
    unused.block();
    Waits.collectUntil(
        () ->
            catchThrowable(Shape.MONO.call(desk)::block)
                .getMessage()
                .contains("CancellationException"));
    assertThat(desk.count()).isEqualTo(1);
  }
}
