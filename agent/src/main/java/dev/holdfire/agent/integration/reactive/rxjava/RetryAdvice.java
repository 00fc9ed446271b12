package dev.holdfire.agent.integration.reactive.rxjava;

import dev.holdfire.agent.integration.reactive.Retrying;
import dev.holdfire.agent.integration.reactive.Retrying.Asks;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.ObservableSource;
import io.reactivex.rxjava3.core.Observer;
import io.reactivex.rxjava3.functions.BiPredicate;
import io.reactivex.rxjava3.functions.Function;
import io.reactivex.rxjava3.functions.Predicate;
import java.util.function.UnaryOperator;
import net.bytebuddy.asm.Advice;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;

/**
 * Takes the place of a retry operator's subscription. It subscribes to the same operator over the
 * source of a {@link Retrying}, which this advice then lets pass.
 */
@SuppressWarnings("unchecked") // Items are only passed along.
final class RetryAdvice {
  private static final String LIBRARY = "rxjava";

  private RetryAdvice() {}

  private static boolean isRetryingAlready(Object source) {
    return source instanceof RxValues.RelayedFlowable flowable
        ? Retrying.isSource(flowable.onSubscribe)
        : source instanceof RxValues.RelayedObservable observable
            && Retrying.isSource(observable.onSubscribe);
  }

  private static void subscribe(
      Retrying retrying,
      Object source,
      Object subscriber,
      UnaryOperator<Flowable<Object>> onFlowable,
      UnaryOperator<Observable<Object>> onObservable) {
    if (source instanceof Flowable) {
      onFlowable
          .apply((Flowable<Object>) retrying.source(RxType.FLOWABLE, source))
          .subscribe(retrying.exit(new FlowableRelay((Subscriber<Object>) subscriber)));
    } else {
      onObservable
          .apply((Observable<Object>) retrying.source(RxType.OBSERVABLE, source))
          .subscribe(retrying.exit(new ObserverRelay.OfObservable((Observer<Object>) subscriber)));
    }
  }

  static final class Times {
    private Times() {}

    @Advice.OnMethodEnter(inline = false, skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.FieldValue("source") Object source,
        @Advice.FieldValue("count") long count,
        @Advice.FieldValue("predicate") Predicate<Throwable> predicate,
        @Advice.Argument(0) Object subscriber) {
      if (isRetryingAlready(source)) {
        return false;
      }
      subscribe(
          new Retrying(LIBRARY, Asks.WHERE_LIBRARY_DECIDES),
          source,
          subscriber,
          attempts -> attempts.retry(count, predicate),
          attempts -> attempts.retry(count, predicate));
      return true;
    }
  }

  static final class Counting {
    private Counting() {}

    @Advice.OnMethodEnter(inline = false, skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.FieldValue("source") Object source,
        @Advice.FieldValue("predicate") BiPredicate<Integer, Throwable> predicate,
        @Advice.Argument(0) Object subscriber) {
      if (isRetryingAlready(source)) {
        return false;
      }
      subscribe(
          new Retrying(LIBRARY, Asks.WHERE_LIBRARY_DECIDES),
          source,
          subscriber,
          attempts -> attempts.retry(predicate),
          attempts -> attempts.retry(predicate));
      return true;
    }
  }

  static final class When {
    private When() {}

    @Advice.OnMethodEnter(inline = false, skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.FieldValue("source") Object source,
        @Advice.FieldValue("handler") Function<?, ?> handler,
        @Advice.Argument(0) Object subscriber) {
      if (isRetryingAlready(source)) {
        return false;
      }
      subscribe(
          Retrying.withCompanion(LIBRARY, handler),
          source,
          subscriber,
          attempts -> attempts.retryWhen((Function<Flowable<Throwable>, Publisher<?>>) handler),
          attempts ->
              attempts.retryWhen((Function<Observable<Throwable>, ObservableSource<?>>) handler));
      return true;
    }
  }
}
