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

  /** A {@link Call} to run the body under, or an {@link Answer} to give instead. */
  public sealed interface Entered permits Call, Answer {}

  /** A replayed result, or a refusal in the form of a failed future. */
  public record Answer(@Nullable Object value) implements Entered, Supplier<@Nullable Object> {
    @Override
    public @Nullable Object get() {
      return value;
    }
  }

  Guard(Engine engine, Settlement settlement) {
    this.engine = engine;
    this.settlement = settlement;
  }

  /**
   * Throws the refusal of a tool that does not return a future. Null for an unclassified method,
   * unless a framework is calling it.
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
    Call call = new Call(method, receiver, arguments, frame, engine.clock, engine.recent);
    call.twinRefused = twinRefused;
    if (outer != null && isProxy) {
      call.takeSpanOf(outer);
    }
    Throwable fault = admit(call);
    if (call.attempt().runs()) {
      call.enter();
      return call;
    }
    return call.attempt().decision() == Decision.REPLAY ? replay(call) : refuse(call, fault);
  }

  /** Never throws. */
  public void exit(Call call, @Nullable Object result, @Nullable Throwable error) {
    call.leave();
    if (error == null && result instanceof CompletionStage<?> future && !call.isClosed()) {
      await(call, future);
    } else {
      settlement.settle(call, result, error);
    }
  }

  private static boolean isProxyFor(Call outer, ToolMethod method, @Nullable Object receiver) {
    Object proxy = outer.receiver();
    return proxy != null && outer.method.yieldsTo(method, proxy, receiver);
  }

  /** After a fault a read goes on, and a write is refused, because it could not be held. */
  private @Nullable Throwable admit(Call call) {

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
    Object value = Objects.requireNonNull(call.replay).value();
    settlement.settle(call, value, null);
    if (!call.method.returnsFuture() || ToolMethod.isPlainFuture(value)) {
      return new Answer(value);
    }
    CompletableFuture<@Nullable Object> future = call.method.newFuture();
    future.complete(value);
    return new Answer(future);
  }

  private Answer refuse(Call call, @Nullable Throwable fault) {
    RuntimeException refusal = Refusals.of(call, engine.clock.now(), fault);
    settlement.settle(call, null, refusal);
    if (!call.method.returnsFuture()) {
      throw refusal;
    }
    CompletableFuture<@Nullable Object> future = call.method.newFuture();
    future.completeExceptionally(refusal);
    return new Answer(future);
  }

  private void await(Call call, CompletionStage<?> future) {
    try {
      call.identity();
      if (call.tool.isWrite()) {
        call.heldArguments();
      }
      call.beginWaiting();
      // Where the declared type does not say so, the replayed result must itself be a future.
      boolean wrap = !call.method.returnsFuture();
      PendingFuture pending =
          new PendingFuture(
              future,
              (value, error) ->
                  settlement.settle(
                      call,
                      wrap ? CompletableFuture.completedFuture(value) : value,
                      Errors.unwrap(error)));
      call.pending = pending;
      engine.futures.add(call);
      pending.listen();
    } catch (Throwable fault) {
      settlement.settle(call, null, fault);
    }
  }
}
