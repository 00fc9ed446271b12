package dev.holdfire.agent.engine.call;

import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.frame.ThreadState;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The run of a lazy tool's body, which mostly only describes the work. It is admitted on trial: a
 * refusal or a replay leaves nothing in the ledger, because that is for a subscription to meet.
 */
public final class LazyBodyRun {
  private final AtomicInteger unfinished = new AtomicInteger();
  private volatile boolean hasFuture;
  private volatile @Nullable Call subscription;

  LazyBodyRun() {}

  /** A library dresses a future up as a lazy value, so the work is under way already. */
  @SuppressWarnings("FutureReturnValueIgnored")
  public static void adapts(Object future) {
    Call call = Call.nearestTo(Frames.current());
    LazyBodyRun run =
        call == null || !call.isEnteredOn(ThreadState.current()) ? null : call.bodyRun();
    if (run != null) {
      run.hasFuture = true;
      run.unfinished.incrementAndGet();
      if (future instanceof CompletionStage<?> stage) {
        stage.thenRun(run.unfinished::decrementAndGet);
      }
    }
  }

  public boolean hasFuture() {
    return hasFuture;
  }

  public boolean futuresSucceeded() {
    return unfinished.get() == 0;
  }

  /** What an {@code Invocation} means that the body has handed to its pipeline. */
  @Nullable Call latestSubscription() {
    return subscription;
  }

  void subscribedAs(Call call) {
    subscription = call;
  }
}
