package dev.holdfire.agent.integration.reactive.kotlin;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.guard.Guard;
import dev.holdfire.agent.heap.Janitor;
import dev.holdfire.agent.weave.hook.SuspendFunctions;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import kotlin.Unit;
import kotlin.coroutines.Continuation;
import org.jspecify.annotations.Nullable;

/**
 * One call of a suspend tool. It is settled as the function completes, before its caller goes on.
 */
final class SuspendCall extends Crossing implements SuspendFunctions.Begun {
  private static final long serialVersionUID = 1;

  /** Being listed keeps a watch alive. */
  private static final Set<Abandonment> WATCHES = ConcurrentHashMap.newKeySet();

  private final transient Guard guard;
  private final transient Call call;
  private final transient Object before;
  private transient @Nullable Abandonment watch;
  private boolean hasEnded;

  /** The frames from before the call are as {@link Coroutines#mark} gave them. */
  SuspendCall(
      Guard guard, Call call, Continuation<?> caller, @Nullable Frame outside, Object before) {
    super(caller, outside);
    this.guard = guard;
    this.call = call;
    this.before = before;
  }

  @Override
  public @Nullable Object exit(@Nullable Object returned, @Nullable Throwable thrown) {
    Coroutines.leave(before);
    if (returned != Coroutines.SUSPENDED) {
      return settle(returned, thrown);
    }
    call.leave();
    synchronized (this) {
      // Another thread may have resumed it already.
      if (!hasEnded) {
        watch = new Abandonment(this, guard, call);
        WATCHES.add(watch);
      }
    }
    return null;
  }

  @Override
  @Nullable Object ended(@Nullable Object outcome) {
    synchronized (this) {
      hasEnded = true;
      if (watch != null) {
        WATCHES.remove(watch);
      }
    }
    Throwable error = Coroutines.errorOf(outcome);
    Object replacement = settle(error == null ? outcome : null, error);
    return replacement != null ? replacement : outcome;
  }

  /** A function that gives {@code Unit} may end with whatever its last call gave. */
  private @Nullable Object settle(@Nullable Object result, @Nullable Throwable error) {
    return guard.exit(call, call.method().resultType() == Unit.class ? null : result, error);
  }

  /** Once nothing refers to the continuation, nobody can resume it. */
  private static final class Abandonment extends Janitor.Watch<SuspendCall> {
    private final Guard guard;
    private final Call call;

    Abandonment(SuspendCall continuation, Guard guard, Call call) {
      super(continuation);
      this.guard = guard;
      this.call = call;
    }

    @Override
    protected void collected() {
      WATCHES.remove(this);
      guard.exit(
          call, null, new CancellationException("The coroutine was collected while suspended"));
    }
  }
}
