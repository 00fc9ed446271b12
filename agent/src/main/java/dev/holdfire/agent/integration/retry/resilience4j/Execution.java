package dev.holdfire.agent.integration.retry.resilience4j;

import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.retry.RetryLoop;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.Installed;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One decorated call. Public, because the advice that shares it is in another class loader. */
public final class Execution {
  private static final long NO_RETRY = -1;

  /** A blocking call stays on its thread, which spares it a weak reference. */
  private static final ThreadLocal<@Nullable Execution> BLOCKING = new ThreadLocal<>();

  private static final WeakIdentityMap<Object, Execution> ASYNC = new WeakIdentityMap<>();

  public final RetryLoop loop;
  private final @Nullable Execution outer;
  private @Nullable Object blockingContext;

  /** The library's own count of failed attempts, and its limit. */
  private volatile AtomicInteger failedAttempts = new AtomicInteger();

  private volatile int maxAttempts;
  private volatile boolean gaveResult;

  private Execution(@Nullable Execution outer) {
    this(outer, Installed.engine().retry("resilience4j"));
  }

  private Execution(@Nullable Execution outer, RetryLoop loop) {
    this.loop = loop;
    this.outer = outer;
  }

  public static void beginBlocking() {
    BLOCKING.set(new Execution(BLOCKING.get()));
  }

  public static @Nullable Execution blocking() {
    return BLOCKING.get();
  }

  public static void beginAsync(Object block, Object context) {
    Execution execution = new Execution(null);
    ASYNC.put(block, execution);
    ASYNC.put(context, execution);
  }

  public static void beginSuspending(RetryLoop loop, Object context) {
    ASYNC.put(context, new Execution(null, loop));
  }

  /** An operator's item is judged on its way out of the attempt. */
  public static long decideOnItem(Object context, LongSupplier decision) {
    RetryLoop loop = RetryLoop.current();
    return loop == null
        ? decision.getAsLong()
        : Frames.call(loop.surroundings(), () -> decideFor(loop, context, decision));
  }

  /** The back-off that the library has decided on, or its sign for none if the retry is stopped. */
  public static long unlessStopped(Object contextOrBlock, long delayMillis) {
    Execution execution = delayMillis < 0 ? null : of(contextOrBlock);
    return execution == null || execution.mayRetryAfter(Duration.ofMillis(delayMillis))
        ? delayMillis
        : NO_RETRY;
  }

  /** A reactive operator asks its context, which all its subscriptions share, for one of them. */
  public static long decideFor(RetryLoop loop, Object context, LongSupplier decision) {
    Execution execution = new Execution(BLOCKING.get(), loop);
    execution.bind(context);
    BLOCKING.set(execution);
    try {
      return decision.getAsLong();
    } finally {
      BLOCKING.set(execution.outer);
    }
  }

  /** Null for a context that the application drives by hand. */
  public static @Nullable Execution of(Object contextOrBlock) {
    Execution here = BLOCKING.get();
    return here != null && here.blockingContext == contextOrBlock
        ? here
        : ASYNC.get(contextOrBlock);
  }

  public void bind(Object context) {
    blockingContext = context;
  }

  public void endBlocking() {
    BLOCKING.set(outer);
    loop.end();
  }

  public void attemptEnded(@Nullable Throwable error, AtomicInteger count, int limit) {
    failedAttempts = count;
    maxAttempts = limit;
    gaveResult = error == null;
    loop.attemptEnded(error);
  }

  /**
   * A stopped error is one that the library does not retry. A stopped result is made its last
   * attempt's, since a result that it does not retry would count as a success.
   */
  public boolean isRetryable(boolean saysThePredicate) {
    // On its last attempt the library gives up by itself, and must report that as ever.
    if (!saysThePredicate || failedAttempts.get() + 1 >= maxAttempts || loop.mayRetry()) {
      return saysThePredicate;
    }
    if (gaveResult) {
      failedAttempts.set(maxAttempts - 1);
    }
    return gaveResult;
  }

  /**
   * For a library that has counted the attempt and decided on another. A stop uses up its limit.
   */
  public boolean mayRetryAfter(Duration backOff) {
    boolean mayRetry = loop.mayRetryAfter(backOff);
    if (!mayRetry) {
      failedAttempts.set(maxAttempts);
    }
    return mayRetry;
  }
}
