package dev.holdfire.agent.integration.reactive.mutiny;

import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;

import dev.holdfire.agent.integration.reactive.Retrying;
import dev.holdfire.agent.integration.reactive.Retrying.Asks;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.operators.AbstractUni;
import io.smallrye.mutiny.operators.UniOperator;
import io.smallrye.mutiny.subscription.MultiSubscriber;
import io.smallrye.mutiny.subscription.UniSubscriber;
import java.util.concurrent.Flow;
import java.util.function.Predicate;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments.ToArgument;

/** Puts a {@link Retrying} around each subscription to {@code onFailure().retry()}. */
final class RetryAdvice {
  private RetryAdvice() {}

  private static Retrying begin() {
    return new Retrying("mutiny", Asks.WHERE_LIBRARY_DECIDES);
  }

  /** Subscribes to the same operator over the source of a {@link Retrying}, and lets that pass. */
  static final class OfUni {
    private OfUni() {}

    @Advice.OnMethodEnter(inline = false, skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.This UniOperator<?, ?> operator,
        @Advice.FieldValue("predicate") Predicate<Throwable> filter,
        @Advice.FieldValue("maxAttempts") long retries,
        @Advice.Argument(0) UniSubscriber<Object> subscriber) {
      Uni<?> source = operator.upstream();
      if (source instanceof MutinyType.RelayedUni own && Retrying.isSource(own.onSubscribe)) {
        return false;
      }
      Retrying retrying = begin();
      Uni<?> attempts = (Uni<?>) retrying.source(MutinyType.UNI, source);
      AbstractUni.subscribe(
          attempts.onFailure(filter).retry().atMost(retries),
          retrying.exit(new UniRelay(subscriber)));
      return true;
    }
  }

  static final class Times {
    private Times() {}

    @Advice.OnMethodEnter(inline = false)
    @ToArguments({
      @ToArgument(value = 0, index = 0, typing = DYNAMIC),
      @ToArgument(value = 2, index = 1, typing = DYNAMIC)
    })
    static Object[] enter(
        @Advice.Argument(0) Flow.Publisher<?> source,
        @Advice.Argument(2) MultiSubscriber<Object> subscriber) {
      Retrying retrying = begin();
      return new Object[] {
        retrying.source(MutinyType.MULTI, source), retrying.exit(new MultiRelay(subscriber))
      };
    }
  }

  /** It is stopped by its own filter, and so treats the error as not retryable. */
  static final class When {
    private When() {}

    @Advice.OnMethodEnter(inline = false)
    @ToArguments({
      @ToArgument(value = 0, index = 0, typing = DYNAMIC),
      @ToArgument(value = 1, index = 1, typing = DYNAMIC),
      @ToArgument(value = 3, index = 2, typing = DYNAMIC)
    })
    static Object[] enter(
        @Advice.Argument(0) MultiSubscriber<Object> subscriber,
        @Advice.Argument(1) Predicate<Throwable> filter,
        @Advice.Argument(3) Multi<?> source) {
      Retrying retrying = begin();
      return new Object[] {
        retrying.exit(new MultiRelay(subscriber)),
        filter.and(error -> retrying.mayRetry()),
        retrying.source(MutinyType.MULTI, source)
      };
    }
  }
}
