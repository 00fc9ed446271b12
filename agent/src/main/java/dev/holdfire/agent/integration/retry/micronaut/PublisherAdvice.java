package dev.holdfire.agent.integration.retry.micronaut;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxOperator;
import reactor.util.context.Context;

/**
 * The form that subscribes again. Micronaut uses no retry operator: it answers each error with a
 * delayed copy of its sequence, in which the execution travels as part of Reactor's context.
 */
final class PublisherAdvice {
  private PublisherAdvice() {}

  static Flux<Object> attempts(Flux<Object> source, Object library) {
    return new Attempts(source);
  }

  static Function<Throwable, Publisher<Object>> resuming(
      Function<Throwable, Publisher<Object>> decision, Object library) {
    return error -> {
      Execution execution = Execution.current();
      Publisher<Object> next = decision.apply(error);
      if (execution == null) {
        return next;
      }
      if (!execution.isBackingOff()) {
        execution.loop.end();
        return next;
      }
      return Flux.from(next)
          .doOnCancel(execution.loop::end)
          .contextWrite(context -> context.put(Execution.class, execution));
    };
  }

  private static final class Attempts extends FluxOperator<Object, Object> {
    Attempts(Flux<Object> source) {
      super(source);
    }

    @Override
    public void subscribe(CoreSubscriber<? super Object> downstream) {
      Execution retrying = downstream.currentContext().getOrDefault(Execution.class, null);
      Execution execution = retrying != null ? retrying : new Execution();
      Frame attempt = execution.nextAttempt();
      Frames.run(attempt, () -> source.subscribe(new Boundary(downstream, execution, attempt)));
    }
  }

  /** What is upstream of it belongs to the attempt, and what is downstream does not. */
  private static final class Boundary implements CoreSubscriber<Object>, Subscription {
    private final CoreSubscriber<? super Object> downstream;
    private final Execution execution;
    private final Frame attempt;
    private volatile @Nullable Subscription upstream;

    Boundary(CoreSubscriber<? super Object> downstream, Execution execution, Frame attempt) {
      this.downstream = downstream;
      this.execution = execution;
      this.attempt = attempt;
    }

    /** A retried publisher further upstream begins an execution of its own. */
    @Override
    public Context currentContext() {
      return downstream.currentContext().delete(Execution.class);
    }

    @Override
    public void onSubscribe(Subscription subscription) {
      upstream = subscription;
      Frames.run(execution.loop.surroundings(), () -> downstream.onSubscribe(this));
    }

    @Override
    public void onNext(Object value) {
      Frames.run(execution.loop.surroundings(), () -> downstream.onNext(value));
    }

    @Override
    public void onError(Throwable error) {
      execution.attemptEnded(error, () -> downstream.onError(error));
    }

    @Override
    public void onComplete() {
      execution.loop.end();
      Frames.run(execution.loop.surroundings(), downstream::onComplete);
    }

    @Override
    public void request(long count) {
      Frames.run(attempt, () -> Objects.requireNonNull(upstream).request(count));
    }

    @Override
    public void cancel() {
      execution.loop.end();
      Objects.requireNonNull(upstream).cancel();
    }
  }
}
