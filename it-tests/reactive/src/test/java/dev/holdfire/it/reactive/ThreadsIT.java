package dev.holdfire.it.reactive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.Holdfire;
import dev.holdfire.Mutating;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.subjects.PublishSubject;
import io.smallrye.mutiny.Uni;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/** Attempts and scopes follow a subscription to other threads, and stay on none of them. */
@SuppressWarnings("try")
class ThreadsIT implements AutoCloseable {
  private final EventLoop loop = new EventLoop();

  @Override
  public void close() {
    loop.close();
  }

  @ForkedTest(bothWays = true)
  void aWriteOnAnotherThreadBelongsToTheAttempt() {
    Each.of(Hop.values(), this::writeOnce);
    assertThat(Fork.log()).doesNotContain("not protected");
  }

  @ForkedTest
  void alsoWhereReactorPropagatesItsOwnContext() {
    Hooks.enableAutomaticContextPropagation();
    try {
      Each.of(Hop.values(), this::writeOnce);
      Operator.each(operator -> assertThat(operator.run(Desk.losing(2)::read)).isEqualTo("#3"));
    } finally {
      Hooks.disableAutomaticContextPropagation();
    }
  }

  @ForkedTest
  void aScopeFollowsTheSubscriptionAndStaysOnNoThread() {
    Each.of(
        Hop.values(),
        hop -> {
          Desk desk = Desk.losing(1);
          try (var unused = Holdfire.scope("north")) {
            assertThatThrownBy(() -> hop.run(loop, desk::write))
                .isInstanceOf(UncheckedIOException.class);
            assertThatThrownBy(desk::write).isInstanceOf(RepeatBlockedException.class);
          }
          assertThat(hop.run(loop, desk::write)).isEqualTo("#2");
          assertThat(loop.call(desk::write)).isEqualTo("#3");
        });
  }

  @ForkedTest
  void aWriteAfterTheRetryIsNoPartOfItsAttempt() {
    Desk desk = new Desk();
    Desk flaky = Desk.losing(1);
    Flux<String> items =
        Flux.concat(Mono.just("first"), Mono.fromSupplier(flaky::read))
            .publishOn(Schedulers.fromExecutor(loop), true, 1);
    assertThat(items.retry(1).map(desk::write).collectList().block())
        .containsExactly("#1", "#2", "#3");
  }

  @ForkedTest
  void norIsOneOnAnotherThreadWhileTheSourceIsStillBeingSubscribedTo() {
    Desk desk = new Desk();
    Desk flaky = Desk.losing(1);
    Flux<String> items =
        Flux.create(
            sink -> {
              // This hand-over takes the attempt along, so the other thread must leave it.
              CompletableFuture.runAsync(() -> sink.next("first")).join();
              sink.next(flaky.read()).complete();
            });
    assertThat(items.retry(1).map(desk::write).collectList().block())
        .containsExactly("#1", "#2", "#3");
  }

  @ForkedTest
  void oneSubscribersScopeDoesNotReachAnotherThroughACache() {
    Sinks.One<Integer> sink = Sinks.one();
    Mono<Integer> token = sink.asMono().cache();
    PublishSubject<Integer> subject = PublishSubject.create();
    Observable<Integer> shared = subject.share();
    CompletableFuture<Integer> future = new CompletableFuture<>();
    Uni<Integer> memoized = Uni.createFrom().completionStage(future).memoize().indefinitely();
    Desk desk = Desk.losing(1);
    try (var unused = Holdfire.scope("north")) {
      assertThatThrownBy(desk::write).isInstanceOf(UncheckedIOException.class);
      token.subscribe();
      shared.subscribe();
      memoized.subscribe().with(item -> {});
    }
    List<CompletableFuture<String>> writes =
        List.of(
            token.map(item -> desk.write()).toFuture(),
            shared.map(item -> desk.write()).firstOrErrorStage().toCompletableFuture(),
            memoized.map(item -> desk.write()).subscribeAsCompletionStage());
    sink.tryEmitValue(1).orThrow();
    subject.onNext(1);
    future.complete(1);
    assertThat(writes).extracting(CompletableFuture::join).containsExactly("#2", "#3", "#4");
  }

  @ForkedTest(bothWays = true)
  void aTimeoutDoesNotRepeatAWriteThatIsRunning() {
    Waiting tool = new Waiting();
    String subject = Fork.unique();
    Mono<String> write =
        Mono.fromSupplier(() -> tool.write(subject)).subscribeOn(Schedulers.boundedElastic());
    assertThatThrownBy(write.timeout(tool.begun.asFlux()).retry(2)::block)
        .hasCauseInstanceOf(TimeoutException.class);
    assertThat(tool.farSide.count()).isEqualTo(Fork.guarded() ? 1 : 3);
    tool.mayEnd.complete(null);
  }

  @ForkedTest(bothWays = true)
  void anAbandonedAttemptMayNotBeginItsWrite() {
    Desk desk = new Desk();
    List<Runnable> late = new ArrayList<>();
    AtomicReference<Throwable> refusal = new AtomicReference<>();
    Mono<String> attempt =
        Mono.defer(
            () -> {
              if (!late.isEmpty()) {
                return Mono.fromSupplier(desk::write);
              }
              // Work that cancelling does not stop, and that is slower than the timeout.
              CompletableFuture<Void> slowStep = new CompletableFuture<>();
              late.add(() -> slowStep.complete(null));
              return Mono.fromFuture(
                      slowStep
                          .thenApply(unused -> desk.write())
                          .whenComplete((result, error) -> refusal.set(error)),
                      true)
                  .timeout(Duration.ofMillis(1));
            });
    assertThat(attempt.retry(1).block()).isEqualTo("#1");
    late.get(0).run();
    assertThat(desk.count()).isEqualTo(Fork.guarded() ? 1 : 2);
    if (Fork.guarded()) {
      assertThat(refusal.get()).hasCauseInstanceOf(RepeatBlockedException.class);
    }
  }

  private void writeOnce(Hop hop) {
    Desk desk = new Desk();
    Supplier<String> writeThenFail =
        () -> {
          desk.write();
          throw new IllegalStateException("a later step");
        };
    assertThatThrownBy(() -> hop.run(loop, writeThenFail)).hasMessage("a later step");
    assertThat(desk.count()).isEqualTo(Fork.guarded() ? 1 : 3);
  }

  private static final class Waiting {
    final FarSide farSide = new FarSide();
    final Sinks.Many<String> begun = Sinks.many().multicast().directBestEffort();
    final CompletableFuture<Void> mayEnd = new CompletableFuture<>();

    @Mutating
    String write(String what) {
      String answer = farSide.send(what);
      // From another thread, as a timer would.
      Schedulers.single().schedule(() -> begun.tryEmitNext(answer));
      mayEnd.join();
      return answer;
    }
  }
}
