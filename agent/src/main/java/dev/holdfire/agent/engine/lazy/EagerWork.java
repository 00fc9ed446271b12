package dev.holdfire.agent.engine.lazy;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.call.Calls;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.signal.LazyType;
import dev.holdfire.agent.engine.signal.Pending;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A lazy tool's write whose body has already begun the work. Its call stays running, and is the
 * attempt of the first subscriber.
 */
final class EagerWork extends Pending<LazyCall> {
  private final Calls calls;
  private final Call call;
  private final LazyType.Content content;
  private final AtomicReference<State> state = new AtomicReference<>(State.WAITING);

  private enum State {
    WAITING,
    SUBSCRIBED,
    SETTLED_ALONE
  }

  EagerWork(LazyCall value, Calls calls, Call call, LazyType.Content content) {
    super(value);
    this.calls = calls;
    this.call = call;
    this.content = content;
  }

  static boolean isIn(Call call, LazyType.Content content) {
    return call.tool().isWrite()
        && call.attempt().decision().isRun()
        && (content != LazyType.Content.WORK
            || Objects.requireNonNull(call.bodyRun()).hasFuture()
            || call.hasActed());
  }

  /** Gives the call to the first subscriber. Null if it had to be settled before one came. */
  @Nullable Call takeUp(@Nullable Frame subscriber) {
    if (!state.compareAndSet(State.WAITING, State.SUBSCRIBED)) {
      settleAlone(null);
      return null;
    }
    calls.stopAwaiting(call);
    call.takenUpIn(subscriber);
    return call;
  }

  /** Whether subscribing only collects an outcome. */
  boolean isAllThereIs() {
    return content != LazyType.Content.WORK;
  }

  /** A success that a repeat would replay waits for its subscriber, who alone sees the result. */
  @Override
  public void settleIfDone() {
    if (hasSucceeded() && !call.mayBeReplayed()) {
      settleAlone(null);
    }
  }

  @Override
  protected void collected() {
    settleAlone(
        hasSucceeded() ? null : new CancellationException("Nobody subscribed to the result"));
  }

  private boolean hasSucceeded() {
    return content != LazyType.Content.ERROR
        && Objects.requireNonNull(call.bodyRun()).futuresSucceeded();
  }

  private void settleAlone(@Nullable Throwable error) {
    if (state.compareAndExchange(State.WAITING, State.SETTLED_ALONE) != State.SUBSCRIBED) {
      calls.settle(call, LazyType.NO_RESULT, error);
    }
  }
}
