package dev.holdfire.agent.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A lazy tool's write whose body has already begun the work. Its call stays running, and is the
 * attempt of the first subscriber.
 */
final class EagerWork extends Pending<LazyCall> {
  private final Guard guard;
  private final Call call;
  private final LazyType.Content content;
  private final AtomicReference<State> state = new AtomicReference<>(State.WAITING);

  private enum State {
    WAITING,
    SUBSCRIBED,
    SETTLED_ALONE
  }

  EagerWork(LazyCall value, Guard guard, Call call, LazyType.Content content) {
    super(value);
    this.guard = guard;
    this.call = call;
    this.content = content;
  }

  static boolean isIn(Call call, LazyType.Content content) {
    return call.tool.isWrite()
        && call.attempt().decision().isRun()
        && (content != LazyType.Content.WORK
            || Objects.requireNonNull(call.assembly).hasFuture()
            || call.hasActed());
  }

  /** Gives the call to the first subscriber. Null if it had to be settled before one came. */
  @Nullable Call takeUp(@Nullable Frame subscriber) {
    if (!state.compareAndSet(State.WAITING, State.SUBSCRIBED)) {
      settleAlone(null);
      return null;
    }
    guard.stopAwaiting(call);
    tellFramesOf(subscriber);
    return call;
  }

  /** Whether subscribing only collects an outcome. */
  boolean isAllThereIs() {
    return content != LazyType.Content.WORK;
  }

  /** A success that a repeat would replay waits for its subscriber, who alone sees the result. */
  @Override
  void settleIfDone() {
    if (hasSucceeded() && !SubscribedCall.mayBeReplayed(call)) {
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
        && Objects.requireNonNull(call.assembly).futuresSucceeded();
  }

  private void settleAlone(@Nullable Throwable error) {
    if (state.compareAndExchange(State.WAITING, State.SETTLED_ALONE) != State.SUBSCRIBED) {
      guard.settle(call, SubscribedCall.NO_RESULT, error);
    }
  }

  /** The retries and the write around the subscriber must count it as theirs. */
  private void tellFramesOf(@Nullable Frame subscriber) {
    List<Frame> frames = new ArrayList<>();
    for (Frame frame = Frame.unclosed(subscriber); frame != null; frame = frame.parent()) {
      frames.add(frame);
    }
    if (frames.isEmpty() || frames.contains(call)) {
      return;
    }
    List<Effects> watchers = new ArrayList<>(call.watchers);
    for (Frame frame : frames) {
      if (frame instanceof Call outer && outer.tool.isWrite() && call.outerWrite == null) {
        call.outerWrite = outer;
        outer.nested().begin(call);
        watchers.add(outer.nested());
      } else if (frame instanceof RetryAttempt attempt
          && !watchers.contains(attempt.history().effects)
          && attempt.admit(call, guard.now())) {
        watchers.add(attempt.history().effects);
      }
    }
    call.watchers = watchers;
    Frame parent = call.parent();
    if (parent == null || frames.contains(parent)) {
      call.moveUnder(frames.get(0));
      call.tallies = Objects.requireNonNullElse(Tallies.around(subscriber), call.tallies);
    }
  }
}
