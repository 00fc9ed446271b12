package dev.holdfire.agent.engine;

import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The run of a lazy tool's body, which mostly only describes the work. It is admitted on trial: a
 * refusal or a replay leaves no trace, because that is for a subscription to meet.
 */
public final class Assembly {
  /** The latest subscription, for an {@code Invocation} that the body handed to its pipeline. */
  volatile @Nullable Call subscribed;

  private final AtomicInteger unfinished = new AtomicInteger();
  private volatile boolean hasFuture;

  Assembly() {}

  /** A library dresses a future up as a lazy value: work that is under way already. */
  @SuppressWarnings("FutureReturnValueIgnored")
  public static void adapts(Object future) {
    Call call = Frame.nearest(Call.class, Frames.capture());
    Assembly assembly = call == null || !call.isEnteredOn(Strand.current()) ? null : call.assembly;
    if (assembly != null) {
      assembly.hasFuture = true;
      assembly.unfinished.incrementAndGet();
      if (future instanceof CompletionStage<?> stage) {
        stage.thenRun(assembly.unfinished::decrementAndGet);
      }
    }
  }

  boolean hasFuture() {
    return hasFuture;
  }

  boolean futuresSucceeded() {
    return unfinished.get() == 0;
  }
}
