package dev.holdfire.agent.engine.lazy;

import dev.holdfire.agent.engine.call.Admitted;
import dev.holdfire.agent.engine.call.Asking;
import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.call.Calls;
import dev.holdfire.agent.engine.frame.Caller;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.frame.RequestFrame;
import dev.holdfire.agent.engine.frame.RequestRun;
import dev.holdfire.agent.engine.frame.ScopeFrame;
import dev.holdfire.agent.engine.signal.LazyType;
import dev.holdfire.agent.engine.signal.Relay;
import dev.holdfire.agent.engine.signal.SubscriptionBoundary;
import dev.holdfire.agent.engine.tool.ToolMethod;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What stands behind the value that a lazy tool returns: it makes each subscription an attempt. */
final class LazyCall {
  private final Calls calls;
  private final LazyType type;
  private final ToolMethod method;
  private final @Nullable Object receiver;
  private final @Nullable Object[] arguments;

  /** Null if the body was held back. It then runs for each subscription that is admitted. */
  private final @Nullable Object source;

  /** The call that was made for the body. Null if advice holds a value that no body gave. */
  private final @Nullable Call assembled;

  private final AtomicBoolean isFresh = new AtomicBoolean(true);
  private volatile @Nullable EagerWork eagerWork;

  LazyCall(
      Calls calls,
      LazyType type,
      ToolMethod method,
      @Nullable Object receiver,
      @Nullable Object[] arguments,
      @Nullable Object source,
      @Nullable Call assembled) {
    this.calls = calls;
    this.type = type;
    this.method = method;
    this.receiver = receiver;
    this.arguments = arguments;
    this.source = source;
    this.assembled = assembled;
  }

  void beginsWith(EagerWork work) {
    eagerWork = work;
  }

  /** The value for the tool's caller. */
  Object value() {
    return type.createForTool(this::subscribe, source, this::runBody);
  }

  private void subscribe(Relay relay) {
    Frame outside = Frames.captureForCall();
    boolean isFirst = isFresh.getAndSet(false);
    EagerWork work = eagerWork;
    if (isFirst && work != null) {
      Call begun = work.takeUp(outside);
      if (begun != null) {
        run(begun, relay, outside, Objects.requireNonNull(source));
        return;
      }
      if (work.isAllThereIs()) {
        relay.open(new SubscriptionBoundary(outside, outside), Objects.requireNonNull(source));
        return;
      }
    }
    Call call = calls.create(method, receiver, arguments, surroundings(outside));
    if (assembled != null) {
      call.continueFrom(assembled, isFirst && work == null);
    }
    Admitted admitted = calls.admit(call);
    if (admitted.attempt().runs()) {
      run(call, relay, outside, source != null ? source : runBody(call));
    } else {
      relay.open(new SubscriptionBoundary(outside, outside), answer(call, admitted));
    }
  }

  private void run(Call call, Relay relay, @Nullable Frame outside, Object work) {
    // The work may be of a narrower type than the declared one.
    LazyType actual = method.lazyTypeOf(work);
    boolean isSingle = (actual != null ? actual : type).isSingle();
    new SubscribedCall(calls, call, outside, isSingle, storesList()).start(relay, work);
  }

  /** The stored form goes by the declared type, which is all that a later call knows. */
  private boolean storesList() {
    return !Objects.requireNonNullElse(method.lazyType(), type).isSingle();
  }

  /**
   * The subscriber's frames, and the scope and requests in which the tool was called: a controller
   * returns its value from within them, and the framework subscribes later.
   */
  private @Nullable Frame surroundings(@Nullable Frame subscriber) {
    if (assembled == null) {
      return subscriber;
    }
    Asking asking = assembled.asking();
    if (asking != null && !asking.isClosed() && Asking.openAround(subscriber) != asking) {
      return asking;
    }
    Caller caller = assembled.caller().over(Frame.callerOf(subscriber));
    Frame frame =
        caller == Frame.callerOf(subscriber)
            ? subscriber
            : ScopeFrame.handingDown(subscriber, caller);
    for (int i = assembled.runs().size() - 1; i >= 0; i--) {
      RequestRun run = assembled.runs().get(i);
      if (frame == null || frame.runs().stream().noneMatch(run::isOfSameRequest)) {
        frame = RequestFrame.handingDown(frame, run);
      }
    }
    return frame;
  }

  private Object runBody(Call call) {
    call.enter();
    try {
      return runBody();
    } finally {
      call.leave();
    }
  }

  private Object runBody() {
    try {
      return Objects.requireNonNull(
          method.runBody(receiver, arguments), () -> method.tool().name() + " returned null");
    } catch (Throwable thrown) {
      return type.error(thrown);
    }
  }

  private Object answer(Call call, Admitted admitted) {
    if (admitted.replay() == null) {
      return type.error(calls.settleRefusal(call, admitted));
    }
    Object stored = calls.settleReplay(call, admitted);
    if (storesList() && stored instanceof List<?> items) {
      return type.just(items);
    }
    return type.just(stored == null ? List.of() : List.of(stored));
  }
}
