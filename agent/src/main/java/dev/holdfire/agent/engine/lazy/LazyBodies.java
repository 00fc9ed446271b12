package dev.holdfire.agent.engine.lazy;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.call.Calls;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.signal.LazyType;
import dev.holdfire.agent.engine.tool.CallInputs;
import dev.holdfire.agent.engine.tool.ToolMethod;
import dev.holdfire.agent.log.Log;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives a lazy tool's caller its value, once the body has run or been held back. Unless the body
 * has begun to write, its admission is taken back, so that a value nobody subscribes to holds
 * nothing.
 */
public final class LazyBodies {
  private final Calls calls;

  public LazyBodies(Calls calls) {
    this.calls = calls;
  }

  /** The body has returned this source. */
  public Object ofBody(Call call, LazyType type, Object source) {
    call.markAsLazyBody();
    LazyCall lazy = lazyCall(call, type, source);
    LazyType.Content content = type.contentOf(source);
    if (EagerWork.isIn(call, content) || !withdraw(call)) {
      EagerWork work = new EagerWork(lazy, calls, call, content);
      lazy.beginsWith(work);
      calls.await(call, work);
    }
    return lazy.value();
  }

  /** The body has not run, since a subscriber would be refused or replayed just now. */
  public Object ofHeldBackBody(Call call) {
    LazyCall lazy = lazyCall(call, Objects.requireNonNull(call.method().lazyType()), null);
    Decision decision = call.attempt().decision();
    if (decision == Decision.REFUSE_RUNNING) {
      markTwinOfEagerWork(call);
    }
    if (!withdraw(call)) {
      calls.settle(call, null, null);
    }
    if (call.tool().isWrite() && decision != Decision.REPLAY) {
      // A caller that never subscribes would hear nothing else of it.
      Log.info(
          "held back " + call.tool().id(),
          () -> "A call to " + call.tool().name() + " was held back until it is subscribed to.");
    }
    return lazy.value();
  }

  /** The source comes from no woven body. */
  public Object ofSource(
      ToolMethod method,
      @Nullable Object receiver,
      @Nullable Object[] arguments,
      LazyType type,
      Object source) {
    return new LazyCall(calls, type, method, receiver, arguments, source, null).value();
  }

  private LazyCall lazyCall(Call call, LazyType type, @Nullable Object source) {
    CallInputs inputs = call.inputs();
    return new LazyCall(
        calls, type, call.method(), inputs.receiver(), inputs.arguments(), source, call);
  }

  /**
   * A body that writes is an attempt in itself, so its twin must not run once the first is done.
   */
  private void markTwinOfEagerWork(Call twin) {
    Call first = calls.awaitedTwinOf(twin);
    if (first == null || first.bodyRun() == null || !twin.admitted().places().isEmpty()) {
      return;
    }
    try {
      calls.markAsTwin(twin);
    } catch (RuntimeException fault) {
      Log.fault("A twin of invocation " + first.id() + " could not be noted", fault);
    }
  }

  /** False if the ledger could not be told, and so still has the call as running. */
  private boolean withdraw(Call call) {
    try {
      calls.withdraw(call);
      return true;
    } catch (RuntimeException fault) {
      Log.fault("Invocation " + call.id() + " is held until it is subscribed to", fault);
      return false;
    }
  }
}
