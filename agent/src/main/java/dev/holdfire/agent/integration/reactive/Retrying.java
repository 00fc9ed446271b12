package dev.holdfire.agent.integration.reactive;

import dev.holdfire.agent.engine.retry.RetryLoop;
import dev.holdfire.agent.engine.signal.LazyType;
import dev.holdfire.agent.engine.signal.Relay;
import dev.holdfire.agent.engine.signal.SubscriptionBoundary;
import dev.holdfire.agent.integration.Installed;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One subscription to a retry operator. The operator is given a {@link #source} on which each
 * subscription is an attempt, and an {@link #exit} in front of its subscriber, through which a stop
 * gives the attempt's own error.
 */
public final class Retrying {
  private static final ThreadLocal<@Nullable Retrying> DECIDING = new ThreadLocal<>();

  private final RetryLoop loop;
  private final Asks asks;
  private final Exit ending;
  private @Nullable Relay exit;

  /** What the next subscription to the source would retry. */
  private volatile @Nullable Throwable failure;

  // Signals come one at a time.
  private long failures;
  private long failuresInARow;

  /** When the engine is asked, besides just before each further attempt. */
  public enum Asks {
    /** Never: the operator subscribes again at once, or its advice calls {@link #mayRetry}. */
    WHERE_LIBRARY_DECIDES,
    /** Before a function of the application sees the error, for it has no way to be told no. */
    BEFORE_COMPANION,
    /** By the library on top, which finds the loop as {@link #deciding}. */
    IN_RESILIENCE4J
  }

  /** Marks the companion that Resilience4j gives to {@code retryWhen}. */
  public interface OfResilience4j {}

  public Retrying(String library, Asks asks) {
    this.loop = Installed.engine().retry(asks == Asks.IN_RESILIENCE4J ? "resilience4j" : library);
    this.asks = asks;
    this.ending = new Exit();
  }

  public static Retrying withCompanion(String library, Object companion) {
    return new Retrying(
        library,
        companion instanceof OfResilience4j ? Asks.IN_RESILIENCE4J : Asks.BEFORE_COMPANION);
  }

  /** The loop whose error this thread is handing to Resilience4j. */
  public static @Nullable RetryLoop deciding() {
    Retrying retrying = DECIDING.get();
    return retrying == null ? null : retrying.loop;
  }

  public Object source(LazyType type, Object source) {
    return type.create(new Attempts(source));
  }

  /** Whether a value that a {@link LazyType} made of this is a {@link #source}. */
  public static boolean isSource(Consumer<Relay> onSubscribe) {
    return onSubscribe instanceof Attempts;
  }

  public <R extends Relay> R exit(R relay) {
    exit = relay.through(ending);
    return relay;
  }

  /** For a library's own filter, after it has accepted the error. */
  public boolean mayRetry() {
    return loop.mayRetry();
  }

  /** The same, for one that gives up by itself after some retries, and must report that as ever. */
  public boolean mayRetry(long maxRetries, boolean countsInARow) {
    return (countsInARow ? failuresInARow : failures) > maxRetries || loop.mayRetry();
  }

  private void stop(Throwable error) {
    Objects.requireNonNull(exit).abort(error);
  }

  private final class Attempts implements Consumer<Relay> {
    private final Object source;

    Attempts(Object source) {
      this.source = source;
    }

    @Override
    public void accept(Relay relay) {
      Throwable last = failure;
      if (last == null) {
        relay.open(new Attempt(), source);
      } else if (loop.mayRetry()) {
        failure = null;
        relay.open(new Attempt(), source);
      } else {
        stop(last);
      }
    }
  }

  private final class Attempt extends SubscriptionBoundary {
    private volatile boolean hasFailed;

    Attempt() {
      super(
          loop.nextAttempt(), loop.surroundings(), failuresInARow > 0 ? Reach.ITEMS : Reach.FRAMES);
    }

    @Override
    protected void item(@Nullable Object item) {
      failuresInARow = 0;
    }

    @Override
    protected void failed(Throwable error, Runnable delivery) {
      hasFailed = true;
      failures++;
      failuresInARow++;
      if (asks == Asks.IN_RESILIENCE4J) {
        failedInResilience4j(error, delivery);
        return;
      }
      noteFailure(error);
      if (asks == Asks.BEFORE_COMPANION && !loop.mayRetry()) {
        stop(error);
      } else {
        delivery.run();
      }
    }

    /** Not every operator lets the exit see a cancellation. Some cancel an attempt that failed. */
    @Override
    protected void cancelled() {
      if (!hasFailed) {
        loop.end();
      }
    }

    private void noteFailure(Throwable error) {
      failure = error;
      loop.attemptEnded(error);
      // Mutiny's is no subclass of the JDK's.
      if (error.getClass().getName().endsWith(".TimeoutException")) {
        loop.abandonAttempt();
      }
    }

    private void failedInResilience4j(Throwable error, Runnable delivery) {
      // That is how it retries a result, which has been decided on already.
      if (!error.getClass().getName().endsWith("$RetryDueToResultException")) {
        noteFailure(error);
      }
      Retrying outer = DECIDING.get();
      DECIDING.set(Retrying.this);
      try {
        delivery.run();
      } finally {
        DECIDING.set(outer);
      }
    }
  }

  /** A companion may end the subscription just as a stop does, and only one of them is heard. */
  private final class Exit extends SubscriptionBoundary {
    private final AtomicBoolean hasEnded = new AtomicBoolean();

    Exit() {
      super(loop.surroundings(), loop.surroundings(), Reach.END);
    }

    @Override
    protected boolean completed() {
      loop.end();
      return !hasEnded.getAndSet(true);
    }

    @Override
    protected void failed(Throwable error, Runnable delivery) {
      if (completed()) {
        delivery.run();
      }
    }

    @Override
    protected void cancelled() {
      loop.end();
    }
  }
}
