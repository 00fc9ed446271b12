package dev.holdfire.agent.engine;

import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.log.Log;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What runs before and after the body of every tool. */
public final class Guard {
  private final Engine engine;
  private final Settlement settlement;
  private final LazyBodies lazyBodies;

  /** A {@link Call} to run the body under, or an {@link Answer} to give instead. */
  public sealed interface Entered permits Call, Answer {}

  /** A replayed result, a refusal in the form of a failed future, or a lazy value. */
  public record Answer(@Nullable Object value) implements Entered, Supplier<@Nullable Object> {
    @Override
    public @Nullable Object get() {
      return value;
    }
  }

  Guard(Engine engine, Settlement settlement) {
    this.engine = engine;
    this.settlement = settlement;
    this.lazyBodies = new LazyBodies(engine, this, settlement);
  }

  /**
   * Throws the refusal of a tool that returns no future or lazy value. Null for an unclassified
   * method, unless a framework is calling it.
   */
  public @Nullable Entered enter(
      ToolMethod method, @Nullable Object receiver, @Nullable Object[] arguments) {
    Frame frame = Frames.capture();
    if (method.tool().kind() == Tool.Kind.UNCLASSIFIED && !(method instanceof NamedTool)) {
      ToolRequest request = ToolRequest.directlyAround(frame);
      if (request == null || !request.isFor(method)) {
        return null;
      }
    }
    Call outer = Frame.nearest(Call.class, frame);
    boolean isProxy = outer != null && isProxyFor(outer, method, receiver);
    boolean twinRefused = outer != null && isProxy && settlement.withdraw(outer);
    Call call = newCall(method, receiver, arguments, frame);
    call.twinRefused = twinRefused;
    if (outer != null && isProxy) {
      call.takeSpanOf(outer);
    }
    if (method.lazyType() != null) {
      call.assembly = new Assembly();
    }
    Throwable fault = admit(call);
    if (call.attempt().runs()) {
      call.enter();
      return call;
    }
    if (call.assembly != null) {
      return new Answer(lazyBodies.heldBack(call));
    }
    return call.attempt().decision() == Decision.REPLAY ? replay(call) : refuse(call, fault);
  }

  /** Never throws. Returns what the caller must get in place of a lazy result, else null. */
  public @Nullable Object exit(Call call, @Nullable Object result, @Nullable Throwable error) {
    call.leave();
    if (error == null && result != null && !call.isClosed()) {
      LazyType lazy = call.method.lazyTypeOf(result);
      if (lazy != null) {
        return lazyBodies.assembled(call, lazy, result);
      }
      if (result instanceof CompletionStage<?> future) {
        awaitFuture(call, future);
        return null;
      }
    }
    settlement.settle(call, result, error);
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
    return new LazyCall(this, type, method, receiver, arguments, source, null).value();
  }

  Call newCall(
      ToolMethod method,
      @Nullable Object receiver,
      @Nullable Object[] arguments,
      @Nullable Frame parent) {
    return new Call(method, receiver, arguments, parent, engine.clock, engine.recent);
  }

  long now() {
    return engine.clock.now();
  }

  void settle(Call call, @Nullable Object result, @Nullable Throwable error) {
    settlement.settle(call, result, error);
  }

  /** Returns the stored result. */
  @Nullable Object settleReplay(Call call) {
    Object value = Objects.requireNonNull(call.replay).value();
    settlement.settle(call, value, null);
    return value;
  }

  RuntimeException settleRefusal(Call call, @Nullable Throwable fault) {
    RuntimeException refusal = Refusals.of(call, engine.clock.now(), fault);
    settlement.settle(call, null, refusal);
    return refusal;
  }

  /** Leaves a call running after its body. Never throws: after a fault, the call is in doubt. */
  void await(Call call, Pending<?> pending) {
    try {
      call.identity();
      if (call.tool.isWrite()) {
        call.heldArguments();
      }
      call.beginWaiting();
      call.pending = pending;
      engine.futures.add(call);
    } catch (Throwable fault) {
      settlement.settle(call, null, fault);
    }
  }

  void stopAwaiting(Call call) {
    engine.futures.remove(call);
  }

  private static boolean isProxyFor(Call outer, ToolMethod method, @Nullable Object receiver) {
    Object proxy = outer.receiver();
    return proxy != null && outer.method.yieldsTo(method, proxy, receiver);
  }

  /** After a fault a read goes on, and a write is refused, because it could not be held. */
  @Nullable Throwable admit(Call call) {

    try {
      new Admission(engine, call).decide();
      return null;
    } catch (Throwable fault) {
      // A claim that was made is ended, as not applied, when the refusal is settled.
      call.earlier = null;
      Decision decision =
          call.tool.isDeclaredWrite() ? Decision.REFUSE_UNRECORDED : Decision.RUN_NEW;
      call.begin(Attempt.first(call.tool, call.id(), decision), engine.telemetry);
      if (!(fault instanceof LedgerException)) {
        Log.fault("A call to " + call.tool.name() + " could not be checked", fault);
      }
      return fault;
    }
  }

  private Answer replay(Call call) {
    Object value = settleReplay(call);
    if (!call.method.returnsFuture() || ToolMethod.isPlainFuture(value)) {
      return new Answer(value);
    }
    CompletableFuture<@Nullable Object> future = call.method.newFuture();
    future.complete(value);
    return new Answer(future);
  }

  private Answer refuse(Call call, @Nullable Throwable fault) {
    RuntimeException refusal = settleRefusal(call, fault);
    if (!call.method.returnsFuture()) {
      throw refusal;
    }
    CompletableFuture<@Nullable Object> future = call.method.newFuture();
    future.completeExceptionally(refusal);
    return new Answer(future);
  }

  private void awaitFuture(Call call, CompletionStage<?> future) {
    // Where the declared type does not say so, the replayed result must itself be a future.
    boolean wrap = !call.method.returnsFuture();
    try {
      PendingFuture pending =
          new PendingFuture(
              future,
              (value, error) ->
                  settlement.settle(
                      call,
                      wrap ? CompletableFuture.completedFuture(value) : value,
                      Errors.unwrap(error)));
      await(call, pending);
      pending.listen();
    } catch (Throwable fault) {
      settlement.settle(call, null, fault);
    }
  }
}
