package dev.holdfire.agent.integration.reactive.kotlin;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.signal.Relay;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import kotlin.Unit;
import kotlin.coroutines.Continuation;
import kotlinx.coroutines.JobKt;
import kotlinx.coroutines.flow.Flow;
import kotlinx.coroutines.flow.FlowCollector;
import org.jspecify.annotations.Nullable;

/**
 * One collection of a flow. Its end and its errors go back up the stack of suspend functions, so
 * the relay only reports them.
 */
final class CollectionRelay extends Relay implements FlowCollector<Object> {
  private final FlowCollector<Object> downstream;
  private final Continuation<?> caller;
  private final @Nullable Frame outside = Frames.capture();

  /** What {@link #subscribeTo} returns, for the thread that began the collection. */
  private @Nullable Object begun;

  /** Emissions come one at a time. */
  private @Nullable Emission emission;

  private volatile boolean collectorFailed;

  CollectionRelay(FlowCollector<Object> downstream, Continuation<?> caller) {
    this.downstream = downstream;
    this.caller = caller;
  }

  @Nullable Object collect(Consumer<Relay> onSubscribe) {
    onSubscribe.accept(this);
    return begun == Coroutines.SUSPENDED ? begun : Coroutines.unwrap(report(begun));
  }

  @Override
  public @Nullable Object emit(@Nullable Object item, Continuation<? super Unit> emitter) {
    Emission next = new Emission(emitter);
    emission = next;
    onNext(item);
    return next.result;
  }

  @Override
  @SuppressWarnings("unchecked")
  protected void subscribeTo(Object source) {
    Crossing end =
        new Crossing(caller, outside) {
          @Override
          @Nullable Object ended(@Nullable Object outcome) {
            return report(outcome);
          }
        };
    begun = end.start(Frames.current(), own -> ((Flow<Object>) source).collect(this, own));
  }

  @Override
  protected void passItem(@Nullable Object item) {
    Emission current = Objects.requireNonNull(emission);
    emission = null;
    current.result = current.call(Frames.current(), own -> downstream.emit(item, own));
  }

  /** A collector that throws, as {@code first()} does, cancels the flow. It has not failed. */
  private @Nullable Object report(@Nullable Object outcome) {
    Throwable error = Coroutines.errorOf(outcome);
    if (error == null) {
      onComplete();
    } else if (collectorFailed
        || (error instanceof CancellationException && !JobKt.isActive(caller.getContext()))) {
      cancel();
    } else {
      onError(error);
    }
    return outcome;
  }

  @Override
  protected void passSubscription(boolean throughRelay) {}

  @Override
  protected void passError(Throwable error) {}

  @Override
  protected void passCancel() {}

  private final class Emission extends Crossing {
    private static final long serialVersionUID = 1;

    transient @Nullable Object result;

    Emission(Continuation<?> emitter) {
      super(emitter, Frames.current());
    }

    @Override
    @Nullable Object ended(@Nullable Object outcome) {
      if (Coroutines.errorOf(outcome) != null) {
        collectorFailed = true;
      }
      return outcome;
    }
  }
}
