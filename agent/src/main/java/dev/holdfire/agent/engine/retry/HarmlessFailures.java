package dev.holdfire.agent.engine.retry;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.call.Surrounding;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.BoundedMap;
import dev.holdfire.agent.engine.policy.Retries;
import dev.holdfire.agent.identity.Digest;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The calls of one retry attempt that failed harmlessly: reads, and writes that may run again. */
final class HarmlessFailures {
  private final Deque<Failure> failures = new ArrayDeque<>(0);
  private @Nullable Failure lastCall;
  private boolean lastCallWasRead;

  /**
   * One of them.
   *
   * @param countedAs the call that the cap counts it under, if it does
   */
  record Failure(
      Attempt attempt,
      @Nullable Digest countedAs,
      WeakReference<Throwable> error,
      boolean wouldFailAgain) {}

  synchronized void callEnded(Attempt attempt, Surrounding.Ended ended) {
    Call call = ended.call();
    boolean wouldFailAgain =
        call.conclusion().isToolsOwnError()
            || Retries.wouldFailAgain(
                attempt.decision(), call.admitted().isForbiddenByTurn(), ended.error());
    boolean changedNothing = !attempt.runs() && call.outcome() == Outcome.NOT_APPLIED;
    lastCallWasRead = !call.tool().isWrite();
    lastCall = null;
    if (wouldFailAgain || changedNothing || ended.isCounted()) {
      Digest countedAs = ended.isCounted() ? call.identity().usersOwn() : null;
      lastCall =
          new Failure(attempt, countedAs, new WeakReference<>(ended.error()), wouldFailAgain);
      if (failures.size() == BoundedMap.LIMIT) {
        failures.remove();
      }
      failures.add(lastCall);
    }
  }

  /**
   * Those that made the attempt fail. Applications translate errors and lose the cause, so the last
   * call counts too; one that failed earlier, and was handled, does not.
   */
  @SuppressWarnings("ReferenceEquality")
  synchronized List<Failure> behind(List<Throwable> chain) {
    if (failures.isEmpty()) {
      return List.of();
    }
    return failures.stream()
        .filter(failure -> isIn(chain, failure) || (failure == lastCall && !failure.wouldFailAgain))
        .toList();
  }

  /**
   * Whether one of them threw the attempt's error, or a harmless call came last before a result.
   */
  synchronized boolean accountFor(List<Throwable> chain) {
    return chain.isEmpty()
        ? lastCallWasRead || lastCall != null
        : failures.stream().anyMatch(failure -> isIn(chain, failure));
  }

  private static boolean isIn(List<Throwable> chain, Failure failure) {
    return chain.stream().anyMatch(failure.error::refersTo);
  }
}
