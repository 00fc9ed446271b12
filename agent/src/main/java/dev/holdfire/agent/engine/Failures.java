package dev.holdfire.agent.engine;

import dev.holdfire.agent.identity.Digest;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The calls of one retry attempt that failed harmlessly: reads, and writes that may run again. */
final class Failures {
  private final Deque<Failure> failures = new ArrayDeque<>(0);
  private @Nullable Failure lastCall;
  private boolean lastCallWasRead;

  /**
   * One of them.
   *
   * @param counted the call that the cap counts it under
   * @param hopeless whether the same call is bound to fail again
   */
  record Failure(
      Attempt attempt,
      @Nullable Digest counted,
      WeakReference<Throwable> error,
      boolean hopeless) {}

  /** Notes how the latest call ended: null unless it was such a failure. */
  synchronized void callEnded(Tool tool, @Nullable Failure failure) {
    lastCall = failure;
    lastCallWasRead = !tool.isWrite();
    if (failure != null) {
      if (failures.size() == Newest.LIMIT) {
        failures.remove();
      }
      failures.add(failure);
    }
  }

  /**
   * Those that made the attempt fail. Applications translate errors and lose the cause, so the last
   * call counts too; one that failed earlier, and was handled, does not.
   */
  synchronized List<Failure> behind(List<Throwable> chain) {
    if (failures.isEmpty()) {
      return List.of();
    }
    return failures.stream()
        .filter(failure -> isIn(chain, failure) || (isLast(failure) && !failure.hopeless))
        .toList();
  }

  synchronized boolean threwAnyOf(List<Throwable> chain) {
    return failures.stream().anyMatch(failure -> isIn(chain, failure));
  }

  synchronized boolean lastCallWasHarmless() {
    return lastCallWasRead || lastCall != null;
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean isLast(Failure failure) {
    return failure == lastCall;
  }

  private static boolean isIn(List<Throwable> chain, Failure failure) {
    return chain.stream().anyMatch(failure.error::refersTo);
  }
}
