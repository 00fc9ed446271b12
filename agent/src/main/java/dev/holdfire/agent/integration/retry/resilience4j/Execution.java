package dev.holdfire.agent.integration.retry.resilience4j;

import dev.holdfire.agent.engine.RetryLoop;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.Installed;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One decorated call. Public, because the advice that shares it is in another class loader. */
public final class Execution {
  /** A blocking call stays on its thread, which spares it a weak reference. */
  private static final ThreadLocal<@Nullable Execution> BLOCKING = new ThreadLocal<>();

  private static final WeakIdentityMap<Object, Execution> ASYNC = new WeakIdentityMap<>();

  public final RetryLoop loop;
  private final @Nullable Execution outer;
  private @Nullable Object blockingContext;
  private volatile boolean hasAttemptsLeft;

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

  public void attemptEnded(@Nullable Throwable error, int earlierAttempts, int maxAttempts) {
    hasAttemptsLeft = earlierAttempts + 1 < maxAttempts;
    loop.attemptEnded(error);
  }

  /** On its last attempt the library gives up by itself, and must report that as ever. */
  public boolean isRetryable(boolean saysThePredicate) {
    return saysThePredicate && (!hasAttemptsLeft || loop.mayRetry());
  }
}
