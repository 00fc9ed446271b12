package dev.holdfire.it.reactive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.Holdfire;
import dev.holdfire.IdempotencyKey;
import dev.holdfire.Invocation;
import dev.holdfire.Mutating;
import dev.holdfire.NotAppliedException;
import dev.holdfire.Outcome;
import dev.holdfire.ProbeResult;
import dev.holdfire.ReadOnly;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.RetryLimitException;
import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import io.smallrye.mutiny.Uni;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/** The rest of the contract, on lazy tools. */
@SuppressWarnings({
  "UnusedVariable",
  "UnusedMethod"
}) // The agent reads arguments, and calls probes.
class LazyDetailsIT {
  private final FarSide farSide = new FarSide();
  private final String subject = Fork.unique();

  private Mono<String> send(String what) {
    return Mono.fromSupplier(() -> farSide.send(what));
  }

  @ForkedTest(bothWays = true)
  void aReadIsCappedAcrossNestedRetries() {
    class Tool {
      @ReadOnly
      Mono<String> read(String what) {
        return send(what);
      }
    }
    farSide.losingEveryAnswer();
    assertThatThrownBy(new Tool().read(subject).retry(2).retry(2)::block)
        .isInstanceOf(UncheckedIOException.class);
    assertThat(farSide.count()).isEqualTo(Fork.guarded() ? 3 : 9);
  }

  @ForkedTest(settings = "wait=1h")
  void aRepeatNeverWaitsOnAnEventLoopAndElsewhereGetsTheResult() throws Exception {
    Sinks.One<String> answer = Sinks.one();
    class Tool {
      @Mutating
      Mono<String> write(String what) {
        return send(what).then(answer.asMono());
      }
    }
    Mono<String> write = Mono.defer(() -> new Tool().write(subject));
    CompletableFuture<String> first = write.toFuture();

    assertThatThrownBy(write.subscribeOn(Schedulers.parallel())::block)
        .hasMessageContaining("still running");

    FutureTask<String> repeat = new FutureTask<>(write::block);
    Thread waiter = new Thread(repeat);
    waiter.start();
    while (waiter.isAlive() && waiter.getState() != Thread.State.TIMED_WAITING) {
      Thread.onSpinWait();
    }
    answer.tryEmitValue("sent").orThrow();
    assertThat(List.of(first.get(), repeat.get())).containsOnly("sent");
    assertThat(farSide.count()).isOne();
  }

  @ForkedTest
  void aLoopOverAReadMeetsTheCapButTakingFirstItemsIsNoFailure() {
    class Tool {
      @ReadOnly
      Flux<String> read(String what) {
        return send(what).concatWith(Mono.never());
      }
    }
    Tool tool = new Tool();
    for (int poll = 1; poll <= 5; poll++) {
      assertThat(tool.read(subject).blockFirst()).isEqualTo("#" + poll);
    }
    farSide.losingAnswers(3);
    for (int attempt = 1; attempt <= 3; attempt++) {
      assertThatThrownBy(tool.read(subject)::blockFirst).isInstanceOf(UncheckedIOException.class);
    }
    assertThatThrownBy(tool.read(subject)::blockFirst).isInstanceOf(RetryLimitException.class);
    assertThat(tool.read(subject).retry(1).blockFirst()).isEqualTo("#9");
  }

  @ForkedTest
  void anIdempotentWriteSendsOneKeyHoweverItIsRetried() {
    class Tool {
      @Mutating(idempotent = true)
      Mono<String> upsert(String what) {
        return send(Invocation.current().key());
      }
    }
    Tool tool = new Tool();
    farSide.losingAnswers(2);
    assertThat(tool.upsert(subject).retry().block()).isEqualTo("#3");
    assertThat(Set.copyOf(farSide.requests())).hasSize(1);

    AtomicInteger attempts = new AtomicInteger();
    Mono.defer(() -> tool.upsert(subject))
        .filter(unused -> attempts.incrementAndGet() == 2)
        .single()
        .retry()
        .block();
    assertThat(farSide.requests().get(3))
        .isEqualTo(farSide.requests().get(4))
        .isNotEqualTo(farSide.requests().get(0));
  }

  @ForkedTest
  void anInvocationFromTheBodyReportsOnTheSubscription() {
    class Tool {
      @Mutating
      Flux<String> batch(String what) {
        Invocation invocation = Invocation.current();
        return send(what)
            .doOnNext(answer -> invocation.item("first", Outcome.APPLIED))
            .concatWith(Mono.error(new NotAppliedException("second")));
      }
    }
    Throwable error = catchThrowable(new Tool().batch(subject).retry(2)::blockLast);
    assertThat(farSide.count()).isEqualTo(1);
    assertThat(Holdfire.explain(error))
        .singleElement()
        .satisfies(write -> assertThat(write.outcome()).isEqualTo(Outcome.PARTIAL));
  }

  @ForkedTest
  void argumentsThatThePipelineChangesDoNotMakeANewCall() {
    class Tool {
      @Mutating
      Mono<String> save(List<String> entity) {
        return Mono.fromRunnable(() -> entity.add("generated id")).then(send(subject));
      }
    }
    farSide.losingAnswers(1);
    Mono<String> save = new Tool().save(new ArrayList<>(List.of(subject)));
    assertThatThrownBy(save::block).isInstanceOf(UncheckedIOException.class);
    assertThatThrownBy(save::block).isInstanceOf(RepeatBlockedException.class);
  }

  @ForkedTest
  void aProbeSettlesARepeat() {
    class Tool {
      @Mutating(probe = "find")
      Mono<String> write(String what) {
        return send(what);
      }

      ProbeResult find(String what) {
        return ProbeResult.applied("found");
      }
    }
    farSide.losingAnswers(1);
    assertThatThrownBy(new Tool().write(subject)::block).isInstanceOf(UncheckedIOException.class);
    assertThat(new Tool().write(subject).block()).isEqualTo("found");
  }

  @ForkedTest
  void aBodyThatWasHeldBackIsTheOneThatRunsLater() {
    class Base {
      @Mutating(name = "layered write")
      Mono<String> write(String what, String... more) {
        return send(what);
      }
    }
    class Layer extends Base {
      @Override
      Mono<String> write(String what, String... more) {
        return super.write(what, more).map(answer -> answer + " in a layer");
      }
    }
    farSide.losingAnswers(1);
    Throwable lost = catchThrowable(new Layer().write(subject)::block);
    Mono<String> repeat = new Layer().write(subject);
    assertThatThrownBy(repeat::block).isInstanceOf(RepeatBlockedException.class);
    Holdfire.explain(lost).forEach(write -> Holdfire.resolve(write.id(), Outcome.NOT_APPLIED));
    assertThat(repeat.block()).isEqualTo("#2 in a layer");
  }

  public interface Remote {
    @Mutating
    Mono<String> write(String what);
  }

  @ForkedTest
  void aProxyWithNoImplementationIsTheTool() {
    Remote remote =
        (Remote)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Remote.class},
                (proxy, method, arguments) -> send(subject));
    farSide.losingAnswers(1);
    Throwable lost = catchThrowable(remote.write(subject).retry(2)::block);
    Mono<String> repeat = remote.write(subject);
    assertThatThrownBy(repeat::block).isInstanceOf(RepeatBlockedException.class);
    Holdfire.resolve(Holdfire.explain(lost).get(0).id(), Outcome.NOT_APPLIED);
    assertThat(repeat.block()).isEqualTo("#2");
  }

  interface Action<R> {
    @Mutating
    R perform(String what);
  }

  @ForkedTest
  void aLazyValueBehindATypeVariableIsGuardedToo() {
    Action<Mono<String>> action = this::send;
    farSide.losingAnswers(1);
    assertThatThrownBy(action.perform(subject).retry(2)::block)
        .isInstanceOf(UncheckedIOException.class);
    assertThatThrownBy(() -> action.perform(subject).block())
        .isInstanceOf(RepeatBlockedException.class);
  }

  @ForkedTest
  void thePipelineSeesItsSubscribersContextAndTheValueKeepsItsLibrary() {
    class Tool {
      @Mutating
      Publisher<String> reactor(String what) {
        return Mono.deferContextual(context -> send(context.get("user")));
      }

      @Mutating
      Uni<String> mutiny(String what) {
        return Uni.createFrom()
            .context(context -> Uni.createFrom().item(farSide.send(context.keys().toString())));
      }
    }
    ((Mono<String>) new Tool().reactor(subject))
        .retry()
        .contextWrite(context -> context.put("user", "a"))
        .block();
    new Tool()
        .mutiny(subject)
        .onFailure()
        .retry()
        .indefinitely()
        .awaitUsing(io.smallrye.mutiny.Context.of("user", "b"))
        .indefinitely();
    assertThat(farSide.requests()).containsExactly("a", "[user]");
  }

  @ForkedTest
  void aStreamThatIsTooLongToStoreIsRefusedAsApplied() {
    class Tool {
      @Mutating
      Flux<Integer> write(@IdempotencyKey String key) {
        return Flux.range(0, 10_001);
      }
    }
    assertThat(new Tool().write(subject).count().block()).isEqualTo(10_001);
    assertThatThrownBy(new Tool().write(subject)::blockLast)
        .hasMessageContaining("already applied");
  }

  @ForkedTest
  void aSubscriptionThatIsCollectedWhileOpenIsInDoubt() {
    class Tool {
      @Mutating
      Mono<String> write(String what) {
        return Mono.never();
      }
    }
    new Tool().write(subject).subscribe();
    Waits.collectUntil(
        () ->
            catchThrowable(new Tool().write(subject)::block)
                .getMessage()
                .contains("CancellationException"));
    assertThatThrownBy(new Tool().write(subject)::block).hasMessageContaining("may have happened");
  }

  @ForkedTest
  @SuppressWarnings("try")
  void finishedSubscriptionsKeepNeitherScopesNorArguments() {
    class Tool {
      @ReadOnly
      Mono<String> read(Object argument) {
        return send(subject).publishOn(Schedulers.parallel());
      }
    }
    List<WeakReference<Object>> left = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      String tenant = Fork.unique();
      Object argument = new Object();
      left.add(new WeakReference<>(tenant));
      left.add(new WeakReference<>(argument));
      try (var unused = Holdfire.scope(tenant)) {
        new Tool().read(argument).subscribeOn(Schedulers.boundedElastic()).retry().block();
      }
    }
    Waits.collectUntil(() -> left.stream().allMatch(reference -> reference.refersTo(null)));
    assertThat(farSide.count()).isEqualTo(100);
  }
}
