package dev.holdfire.agent.engine;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What stands behind the value that a lazy tool returns: it makes each subscription an attempt. */
final class LazyCall {
  private final Guard guard;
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
      Guard guard,
      LazyType type,
      ToolMethod method,
      @Nullable Object receiver,
      @Nullable Object[] arguments,
      @Nullable Object source,
      @Nullable Call assembled) {
    this.guard = guard;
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
    return type.create(this::subscribe);
  }

  private void subscribe(Relay relay) {
    Frame outside = Frames.capture();
    boolean isFirst = isFresh.getAndSet(false);
    EagerWork work = eagerWork;
    if (isFirst && work != null) {
      Call begun = work.takeUp(outside);
      if (begun != null) {
        run(begun, relay, outside, Objects.requireNonNull(source));
        return;
      }
      if (work.isAllThereIs()) {
        relay.open(new Passage(outside, outside), Objects.requireNonNull(source));
        return;
      }
    }
    Call call = guard.newCall(method, receiver, arguments, surroundings(outside));
    if (assembled != null) {
      continueFrom(assembled, call, isFirst && work == null);
    }
    Throwable fault = guard.admit(call);
    if (call.attempt().runs()) {
      run(call, relay, outside, source != null ? source : runBody(call));
    } else {
      relay.open(new Passage(outside, outside), answer(call, fault));
    }
  }

  private void run(Call call, Relay relay, @Nullable Frame outside, Object work) {
    // The work may be of a narrower type than the declared one.
    LazyType actual = method.lazyTypeOf(work);
    boolean isSingle = (actual != null ? actual : type).isSingle();
    new SubscribedCall(guard, call, outside, isSingle, storesList()).start(relay, work);
  }

  /** The stored form goes by the declared type, which is all that a later call knows. */
  private boolean storesList() {
    return !Objects.requireNonNullElse(method.lazyType(), type).isSingle();
  }

  private static void continueFrom(Call assembled, Call call, boolean isFirst) {
    call.identifyAs(assembled);
    Attempt onTrial = assembled.attempt();
    boolean keepsId =
        onTrial.decision() == Decision.RUN_NEW
            || (onTrial.decision().isRun() && call.tool.kind() == Tool.Kind.IDEMPOTENT);
    if (isFirst) {
      // Spans that the body made are its children.
      call.takeSpanOf(assembled);
    }
    if (isFirst && keepsId) {
      call.propose(onTrial);
      call.twinRefused = assembled.twinRefused;
    }
    Objects.requireNonNull(assembled.assembly).subscribed = call;
  }

  /**
   * The subscriber's frames, and the scope and requests in which the tool was called: a controller
   * returns its value from within them, and the framework subscribes later.
   */
  private @Nullable Frame surroundings(@Nullable Frame subscriber) {
    if (assembled == null) {
      return subscriber;
    }
    ToolRequest request = assembled.request;
    if (request != null
        && !request.isClosed()
        && ToolRequest.directlyAround(subscriber) != request) {
      return request;
    }
    Frame frame = subscriber;
    if (!assembled.scope.isEmpty() && (frame == null || !frame.scope.equals(assembled.scope))) {
      frame = closed(new Section(frame, assembled.scope, null));
    }
    for (int i = assembled.runs.size() - 1; i >= 0; i--) {
      Run run = assembled.runs.get(i);
      if (frame == null || frame.runs.stream().noneMatch(own -> own.request.equals(run.request))) {
        frame = closed(new Section(frame, null, run));
      }
    }
    return frame;
  }

  /** A frame that is closed only hands down its scope and runs. */
  private static Frame closed(Section section) {
    section.markClosed();
    return section;
  }

  private Object runBody(Call call) {
    call.enter();
    try {
      return Objects.requireNonNull(
          method.runBody(receiver, arguments), () -> call.tool.name() + " returned null");
    } catch (Throwable thrown) {
      return type.error(thrown);
    } finally {
      call.leave();
    }
  }

  private Object answer(Call call, @Nullable Throwable fault) {
    if (call.attempt().decision() != Decision.REPLAY) {
      return type.error(guard.settleRefusal(call, fault));
    }
    Object stored = guard.settleReplay(call);
    if (storesList() && stored instanceof List<?> items) {
      return type.just(items);
    }
    return type.just(stored == null ? List.of() : List.of(stored));
  }
}
