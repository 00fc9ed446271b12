package dev.holdfire.agent.integration.reactive.reactor;

import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;

import dev.holdfire.agent.integration.reactive.Retrying;
import dev.holdfire.agent.integration.reactive.Retrying.Asks;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments.ToArgument;
import org.jspecify.annotations.Nullable;
import reactor.core.CorePublisher;
import reactor.core.CoreSubscriber;
import reactor.util.retry.Retry;
import reactor.util.retry.RetryBackoffSpec;
import reactor.util.retry.RetrySpec;

/** Puts a {@link Retrying} around each subscription to {@code retry} and {@code retryWhen}. */
final class RetryAdvice {
  private static final String LIBRARY = "reactor";

  private RetryAdvice() {}

  /** A specification is stopped by its own filter, and so treats the error as not retryable. */
  private static Retry asking(Retry retry, Retrying retrying) {
    if (retry instanceof RetrySpec spec) {
      return spec.modifyErrorFilter(
          own -> own.and(error -> retrying.mayRetry(spec.maxAttempts, spec.isTransientErrors)));
    }
    if (retry instanceof RetryBackoffSpec spec) {
      return spec.modifyErrorFilter(
          own -> own.and(error -> retrying.mayRetry(spec.maxAttempts, spec.isTransientErrors)));
    }
    return retry;
  }

  static Retry ofNetty(Retry companion, Object unusedClient) {
    return new NettyRetry(companion);
  }

  static final class Times {
    private Times() {}

    @Advice.OnMethodEnter(inline = false)
    @ToArguments({
      @ToArgument(value = 0, index = 0, typing = DYNAMIC),
      @ToArgument(value = 1, index = 1, typing = DYNAMIC)
    })
    static Object[] enter(
        @Advice.Argument(0) CorePublisher<?> source,
        @Advice.Argument(1) CoreSubscriber<Object> subscriber) {
      Retrying retrying = new Retrying(LIBRARY, Asks.WHERE_LIBRARY_DECIDES);
      return new Object[] {
        retrying.source(ReactorType.FLUX, source), retrying.exit(new ReactorRelay(subscriber))
      };
    }
  }

  static final class When {
    private When() {}

    @Advice.OnMethodEnter(inline = false)
    @ToArguments({
      @ToArgument(value = 0, index = 0, typing = DYNAMIC),
      @ToArgument(value = 1, index = 1, typing = DYNAMIC),
      @ToArgument(value = 2, index = 2, typing = DYNAMIC)
    })
    static Object @Nullable [] enter(
        @Advice.Argument(0) CoreSubscriber<Object> subscriber,
        @Advice.Argument(1) Retry retry,
        @Advice.Argument(2) CorePublisher<?> source) {
      if (retry instanceof NettyRetry) {
        return null;
      }
      Retrying retrying =
          retry instanceof RetrySpec || retry instanceof RetryBackoffSpec
              ? new Retrying(LIBRARY, Asks.WHERE_LIBRARY_DECIDES)
              : Retrying.withCompanion(LIBRARY, retry);
      return new Object[] {
        retrying.exit(new ReactorRelay(subscriber)),
        asking(retry, retrying),
        retrying.source(ReactorType.FLUX, source)
      };
    }
  }
}
