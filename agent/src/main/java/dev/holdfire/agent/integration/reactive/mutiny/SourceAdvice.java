package dev.holdfire.agent.integration.reactive.mutiny;

import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;

import dev.holdfire.agent.engine.signal.SubscriptionBoundary;
import dev.holdfire.agent.integration.reactive.Sources;
import io.smallrye.mutiny.subscription.UniSubscriber;
import java.util.concurrent.Flow;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments.ToArgument;
import org.jspecify.annotations.Nullable;

/** Applies {@link Following} to Mutiny's sources. Advice that returns null changes nothing. */
final class SourceAdvice {
  private static final Sources SOURCES =
      new Sources(
          SourceAdvice.class,
          "io.smallrye.mutiny.",
          "UniCreateFrom(Known[A-Za-z]+|(Item|Failure)Supplier)|UniOnItem(Transform|Consume)|UniRetryAtMost"
              + "|Multi(Map|SelectWhere|Retry|RetryWhen)Op|(Empty|Failed)Multi",
          "UniMemoizeOp|Multi(Cache|Publish)Op");

  private SourceAdvice() {}

  private static @Nullable Object relay(Object source, Flow.Subscriber<Object> subscriber) {
    SubscriptionBoundary passage = SOURCES.follow(source, subscriber);
    return passage == null ? null : new MultiRelay(subscriber).through(passage);
  }

  static final class OfUni {
    private OfUni() {}

    @Advice.OnMethodEnter(inline = false)
    @ToArguments(@ToArgument(value = 1, typing = DYNAMIC))
    static @Nullable Object enter(
        @Advice.Argument(0) Object source, @Advice.Argument(1) UniSubscriber<Object> subscriber) {
      SubscriptionBoundary passage = SOURCES.follow(source, subscriber);
      return passage == null ? null : new UniRelay(subscriber).through(passage);
    }
  }

  static final class OfMulti {
    private OfMulti() {}

    @Advice.OnMethodEnter(inline = false)
    @ToArguments(@ToArgument(value = 1, typing = DYNAMIC))
    static @Nullable Object enter(
        @Advice.Argument(0) Object source, @Advice.Argument(1) Flow.Subscriber<Object> subscriber) {
      return relay(source, subscriber);
    }
  }

  static final class Unannounced {
    private Unannounced() {}

    @Advice.OnMethodEnter(inline = false)
    @ToArguments(@ToArgument(value = 0, typing = DYNAMIC))
    static @Nullable Object enter(
        @Advice.This Object source, @Advice.Argument(0) Flow.Subscriber<Object> subscriber) {
      return relay(source, subscriber);
    }
  }
}
