package dev.holdfire.agent.integration.reactive.rxjava;

import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;

import dev.holdfire.agent.engine.signal.Relay;
import dev.holdfire.agent.engine.signal.SubscriptionBoundary;
import dev.holdfire.agent.integration.reactive.Sources;
import io.reactivex.rxjava3.core.CompletableObserver;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.MaybeObserver;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Observer;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.core.SingleObserver;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments.ToArgument;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;

/** Applies {@link Following} where RxJava announces each subscription. Null changes nothing. */
final class SourceAdvice {
  private static final Sources SOURCES =
      new Sources(
          SourceAdvice.class,
          "io.reactivex.rxjava3.internal.",
          "[A-Z][a-z]+(Map|Filter|Hide|Take|Skip|Scan|Distinct|DoOn[A-Za-z]+|DoFinally|Peek|Just|Empty|Error"
              + "|FromCallable|FromSupplier|FromAction|Retry[A-Za-z]+"
              + "|(Single|Last|ElementAt|Count|ToList|Collect|Reduce|ReduceSeed)(Single|Maybe)?"
              + "|IgnoreElements(Completable)?|(To|From)(Flowable|Single|Maybe|Completable))",
          "[A-Z][a-z]+(Cache|Publish|Replay)");

  private SourceAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  @ToArguments(@ToArgument(value = 1, typing = DYNAMIC))
  static @Nullable Object enter(
      @Advice.Argument(0) Object source, @Advice.Argument(1) Object subscriber) {
    SubscriptionBoundary passage = SOURCES.follow(source, subscriber);
    return passage == null ? null : relay(source, subscriber).through(passage);
  }

  @SuppressWarnings("unchecked") // Items are only passed along.
  private static Relay relay(Object source, Object subscriber) {
    if (source instanceof Flowable) {
      return new FlowableRelay((Subscriber<Object>) subscriber);
    } else if (source instanceof Observable) {
      return new ObserverRelay.OfObservable((Observer<Object>) subscriber);
    } else if (source instanceof Single) {
      return new ObserverRelay.OfSingle((SingleObserver<Object>) subscriber);
    } else if (source instanceof Maybe) {
      return new ObserverRelay.OfMaybe((MaybeObserver<Object>) subscriber);
    }
    return new ObserverRelay.OfCompletable((CompletableObserver) subscriber);
  }
}
