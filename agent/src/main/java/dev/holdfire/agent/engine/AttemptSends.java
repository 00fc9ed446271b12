package dev.holdfire.agent.engine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The requests that clients created in one attempt of a retry inside a write's body. */
final class AttemptSends {
  private final List<Send> writes = new ArrayList<>(0);
  private final Map<String, Runnable> rewinds = new HashMap<>(0);
  private boolean overflowed;
  private @Nullable Send last;

  synchronized void created(Send send) {
    last = send;
    if (send.mustNotRepeat() && !overflowed) {
      writes.add(send);
      overflowed = writes.size() == Newest.LIMIT;
    }
  }

  /** The first action for each target is kept. */
  synchronized void onRetry(String target, Runnable rewind) {
    rewinds.putIfAbsent(target, rewind);
  }

  void retried() {
    List<Runnable> actions;
    synchronized (this) {
      actions = List.copyOf(rewinds.values());
    }
    actions.forEach(Runnable::run);
  }

  synchronized boolean aWriteMayHaveLanded() {
    return overflowed || writes.stream().anyMatch(Send::mayHaveLanded);
  }

  synchronized boolean aWriteWasLost() {
    return writes.stream()
        .anyMatch(send -> send.ending() == null || send.ending() == Send.Ending.LOST);
  }

  /**
   * Whether the last request accounts for the attempt's failure. If it was answered well, or the
   * error is a loss that it did not have, something that no hook sees may have been the write.
   *
   * @param chain empty for a retry on a result
   */
  synchronized boolean lastOneExplains(List<Throwable> chain) {
    if (last == null) {
      return false;
    }
    Send.Ending ending = last.ending();
    if (chain.isEmpty() || ending == null || last.threwAnyOf(chain)) {
      return true;
    }
    boolean isForeign =
        Errors.isFromDatabase(chain.get(0))
            || (ending != Send.Ending.LOST && Errors.isLoss(chain.get(0)));
    return ending != Send.Ending.ANSWERED && !isForeign;
  }
}
