package dev.holdfire.it.calls;

import static dev.holdfire.Outcome.NOT_APPLIED;
import static dev.holdfire.Outcome.UNKNOWN;
import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.Holdfire;
import dev.holdfire.IdempotencyKey;
import dev.holdfire.Invocation;
import dev.holdfire.KeyReuseException;
import dev.holdfire.Mutating;
import dev.holdfire.NotAppliedException;
import dev.holdfire.ReadOnly;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import java.lang.ref.WeakReference;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

class FutureIT extends TicketCase {
  private volatile CompletableFuture<String> answer = new CompletableFuture<>();

  @Mutating
  CompletableFuture<String> submit(@IdempotencyKey String key, String title) {
    send(title);
    return answer;
  }

  @Mutating
  CompletionStage<String> submitStage(String title) {
    send(title);
    return answer.minimalCompletionStage();
  }

  @ReadOnly
  CompletableFuture<String> fetch(String title) {
    return onAnotherThread(() -> far.send(title));
  }

  @ForkedTest(bothWays = true)
  void theCallerGetsTheToolsOwnFuture() {
    assertThat(submit(title)).isSameAs(answer).isNotDone();
  }

  @ForkedTest(bothWays = true)
  void aWriteIsRunningUntilItsFutureCompletes() {
    CompletableFuture<String> first = submit(title);
    answer = CompletableFuture.completedFuture("again");
    assertThat(submit(title).isCompletedExceptionally()).isEqualTo(guarded());
    assertThat(far.count()).isEqualTo(guarded() ? 1 : 2);
    assertThat(submit(unique())).isCompletedWithValue("again");
    assertThat(first).isNotDone();
  }

  @ForkedTest
  void aFailedFutureIsInDoubtAndItsErrorIsTheRefusalsCause() {
    TimeoutException timeout = new TimeoutException();
    submit(title).completeExceptionally(timeout);
    assertThat(refusedByFuture(() -> submit(title)).getCause()).isSameAs(timeout);
  }

  @ForkedTest
  void aCancelledFutureIsInDoubt() {
    submit(title).cancel(true);
    assertThat(answer).isCancelled();
    assertThat(Holdfire.resolve(refusedByFuture(() -> submit(title)).invocationId(), NOT_APPLIED))
        .isTrue();
  }

  @ForkedTest
  void aToolThatThrewInsteadOfReturningAFutureIsStillRefusedByOne() {
    lose(() -> submit(title).join());
    refusedByFuture(() -> submit(title));
  }

  @ForkedTest
  void aStageThatOffersNothingButItsInterfaceIsFollowed() {
    CompletionStage<String> first = submitStage(title);
    refusedByFuture(() -> submitStage(title));
    answer.completeExceptionally(new NotAppliedException());
    assertThat(first.toCompletableFuture()).isCompletedExceptionally();
    runs(() -> assertThat(submitStage(title).toCompletableFuture()).isCompletedExceptionally());
  }

  @ForkedTest
  void notAppliedThrownInsideAStageIsSeenThroughItsWrapper() {
    answer =
        onAnotherThread(
            () -> {
              throw new NotAppliedException();
            });
    assertThatThrownBy(submit(title)::join).hasCauseInstanceOf(NotAppliedException.class);
    answer = CompletableFuture.completedFuture("done");
    assertThat(submit(title)).isCompletedWithValue("done");
    assertOneInvocation(1, 2);
  }

  @ForkedTest
  void aKeyedFutureIsReplayedAndAReusedKeyFailsOne() {
    submit(key, title).complete("done");
    answer = new CompletableFuture<>();
    assertThat(submit(key, title)).isCompletedWithValue("done");
    assertThatThrownBy(submit(key, unique())::join).hasCauseInstanceOf(KeyReuseException.class);
    assertThat(far.count()).isEqualTo(1);
  }

  @ForkedTest
  void aNullFutureIsAReturnLikeAnyOther() {
    answer = null;
    assertThat(submit(title)).isNull();
    assertThat(submit(title)).isNull();
    assertThat(far.count()).isEqualTo(2);
  }

  @ForkedTest
  void aRepeatRightAfterJoinNeverFindsTheWriteStillRunning() {
    ExecutorService service = Executors.newSingleThreadExecutor();
    try {
      for (int round = 0; round < 2_000; round++) {
        CompletableFuture<String> pending = new CompletableFuture<>();
        answer = pending;
        CompletableFuture<String> returned = submit(title);
        service.execute(() -> pending.complete("done"));
        assertThat(returned.join()).isEqualTo("done");
      }
    } finally {
      service.shutdown();
    }
    assertThat(far.count()).isEqualTo(2_000);
  }

  @ForkedTest
  void aRepeatChainedOnTheFutureSeesItsOutcome() {
    CompletableFuture<String> first = answer;
    CompletableFuture<String> chain = submit(title).exceptionallyCompose(rejected -> submit(title));
    answer = new CompletableFuture<>();
    first.completeExceptionally(new NotAppliedException());
    answer.complete("done");
    assertThat(chain).isCompletedWithValue("done");
    assertOneInvocation(1, 2);
  }

  @ForkedTest
  void aReportCountsUntilTheFutureCompletes() {
    AtomicReference<Invocation> call = new AtomicReference<>();
    nextRun(() -> call.set(Invocation.current()));
    CompletableFuture<String> first = submit(title);
    call.get().report(UNKNOWN);
    first.complete("an error envelope");
    refusedByFuture(() -> submit(title));
  }

  @ForkedTest
  void aPendingFutureLeavesNoInvocationOnTheCallersThread() {
    assertThat(submit(title)).isNotDone();
    assertThat(Invocation.current().id()).isNotEqualTo(firstId());
  }

  @ForkedTest
  void aFutureCollectedWhileIncompleteIsInDoubtNotRunningForEver() {
    WeakReference<Object> dropped = new WeakReference<>(submit(title));
    answer = CompletableFuture.completedFuture("done");
    Waits.collectUntil(() -> dropped.get() == null);

    refusedByFuture(() -> submit(title));
    Waits.collectUntil(() -> Holdfire.resolve(firstId(), NOT_APPLIED));
    assertThat(submit(title)).isCompletedWithValue("done");
  }

  @ForkedTest(bothWays = true)
  void aReadThatFailsOnOtherThreadsIsCappedByAFailedFuture() {
    assertRead(title -> fetch(title).join());
  }

  private CompletableFuture<String> submit(String title) {
    return submit(null, title);
  }

  private RepeatBlockedException refusedByFuture(Supplier<CompletionStage<String>> call) {
    int before = far.count();
    CompletableFuture<String> refusal = call.get().toCompletableFuture();
    assertThat(far.count()).isEqualTo(before);
    Throwable error = thrown(CompletionException.class, () -> refusal.getNow("pending")).getCause();
    assertThat(error).isInstanceOf(RepeatBlockedException.class);
    return (RepeatBlockedException) error;
  }
}
