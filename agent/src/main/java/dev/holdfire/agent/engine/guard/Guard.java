package dev.holdfire.agent.engine.guard;

import dev.holdfire.agent.engine.call.Admitted;
import dev.holdfire.agent.engine.call.Asking;
import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.call.Calls;
import dev.holdfire.agent.engine.call.Entered;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.lazy.LazyBodies;
import dev.holdfire.agent.engine.model.Errors;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.signal.LazyType;
import dev.holdfire.agent.engine.signal.PendingFuture;
import dev.holdfire.agent.engine.tool.ToolMethod;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.log.Log;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** What runs before and after the body of every tool. */
public final class Guard {
  private final Calls calls;
  private final LazyBodies lazyBodies;

  public Guard(Calls calls) {
    this.calls = calls;
    this.lazyBodies = new LazyBodies(calls);
  }

  /**
   * Admits a call, and throws the refusal of a tool that returns no future or lazy value. Null for
   * an unclassified method, unless a framework is calling it.
   */
  public @Nullable Entered enter(
      ToolMethod method, @Nullable Object receiver, @Nullable Object[] arguments) {
    if (method.tool().kind() == Tool.Kind.UNCLASSIFIED
        && !method.isKnownByName()
        && Asking.answeredBy(method, Frames.current()) == null) {
      return null;
    }
    Frame frame = Frames.captureForCall();
    Call proxy = proxyAround(frame, method, receiver);
    if (proxy != null) {
      calls.withdraw(proxy);
    }
    Call call = calls.create(method, receiver, arguments, frame);
    if (proxy != null) {
      call.replaceProxy(proxy);
    }
    if (method.lazyType() != null) {
      call.markAsLazyBody();
    }
    Admitted admitted = calls.admit(call);
    if (admitted.attempt().runs()) {
      call.enter();
      return call;
    }
    if (call.bodyRun() != null) {
      return new Entered.Answer(lazyBodies.ofHeldBackBody(call));
    }
    return admitted.replay() != null ? replay(call, admitted) : refuse(call, admitted);
  }

  /** Never throws. Returns what the caller must get in place of a lazy result, else null. */
  public @Nullable Object exit(Call call, @Nullable Object result, @Nullable Throwable error) {
    call.leave();
    if (error == null && result != null && !call.isClosed()) {
      LazyType lazy = call.method().lazyTypeOf(result);
      if (lazy != null) {
        return lazyBodies.ofBody(call, lazy, result);
      }
      if (result instanceof CompletionStage<?> future) {
        awaitFuture(call, future);
        return null;
      }
    }
    calls.settle(call, result, error);
    return null;
  }

  /**
   * For advice that holds a lazy value: one of the same type, on which each subscription is an
   * attempt at the tool. The source's own work runs inside that attempt's {@link Call}.
   */
  public Object eachSubscription(
      ToolMethod method,
      @Nullable Object receiver,
      @Nullable Object[] arguments,
      LazyType type,
      Object source) {
    return lazyBodies.ofSource(method, receiver, arguments, type, source);
  }

  /**
   * Ends a call that was no attempt, in place of {@link #exit}. It leaves nothing in the ledger.
   */
  public void withdraw(Call call) {
    try {
      calls.withdraw(call);
    } catch (LedgerException fault) {
      Log.fault("Invocation " + call.id() + " did not begin, but is recorded", fault);
    }
  }

  /** The call directly around this method, if that is only a proxy in front of it. */
  private static @Nullable Call proxyAround(
      @Nullable Frame frame, ToolMethod method, @Nullable Object receiver) {
    Call outer = Call.nearestTo(frame);
    Object proxy = outer == null ? null : outer.inputs().receiver();
    return outer != null && proxy != null && outer.method().yieldsTo(method, proxy, receiver)
        ? outer
        : null;
  }

  private Entered.Answer replay(Call call, Admitted admitted) {
    Object value = calls.settleReplay(call, admitted);
    if (!call.method().returnsFuture() || ToolMethod.isPlainFuture(value)) {
      return new Entered.Answer(value);
    }
    CompletableFuture<@Nullable Object> future = call.method().newFuture();
    future.complete(value);
    return new Entered.Answer(future);
  }

  private Entered.Answer refuse(Call call, Admitted admitted) {
    RuntimeException refusal = calls.settleRefusal(call, admitted);
    if (!call.method().returnsFuture()) {
      throw refusal;
    }
    CompletableFuture<@Nullable Object> future = call.method().newFuture();
    future.completeExceptionally(refusal);
    return new Entered.Answer(future);
  }

  private void awaitFuture(Call call, CompletionStage<?> future) {
    // Where the declared type does not say so, the replayed result must itself be a future.
    boolean wrap = !call.method().returnsFuture();
    try {
      PendingFuture pending =
          new PendingFuture(
              future,
              (value, error) ->
                  calls.settle(
                      call,
                      wrap ? CompletableFuture.completedFuture(value) : value,
                      Errors.unwrap(error)));
      calls.await(call, pending);
      pending.listen();
    } catch (Throwable fault) {
      calls.settle(call, null, fault);
    }
  }
}
