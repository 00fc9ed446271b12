package dev.holdfire.agent.engine.delivery;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.call.Surrounding;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.BoundedMap;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Slows down a message that keeps coming back to a refusal. A refusal takes no time and may last
 * for hours, so the listener would spin, or use up the broker's attempts while a twin is still
 * running.
 */
final class RedeliveryPace {
  private static final long INTERVAL = Duration.ofSeconds(1).toNanos();

  private final Clock clock;

  /** When a redelivery that was refused each write was last given back. */
  private final Map<Digest, Long> givenBackAt = new BoundedMap<>();

  RedeliveryPace(Clock clock) {
    this.clock = clock;
  }

  /** Watches one redelivery on this thread, and returns what ends it. */
  Runnable open() {
    Redelivery redelivery = new Redelivery(Frames.current());
    redelivery.enter();
    return redelivery::end;
  }

  /**
   * Time that the listener has spent on other messages counts, so that a busy one does not wait.
   */
  synchronized long pauseAfterRefusalOf(Digest write) {
    long now = clock.now();
    Long last = givenBackAt.remove(write);
    long pause = last == null ? 0 : Math.min(INTERVAL, Math.max(0, last + INTERVAL - now));
    givenBackAt.put(write, now + pause);
    return pause;
  }

  private final class Redelivery extends Surrounding {
    private volatile @Nullable Digest refused;

    Redelivery(@Nullable Frame parent) {
      super(parent, callerOf(parent), null);
    }

    @Override
    protected void callEnded(Ended ended) {
      Call call = ended.call();
      if (ended.error() != null && !call.attempt().runs() && call.isRecorded()) {
        refused = call.identity().digest();
      }
    }

    void end() {
      leave();
      markClosed();
      Digest write = refused;
      try {
        if (write != null) {
          TimeUnit.NANOSECONDS.sleep(pauseAfterRefusalOf(write));
        }
      } catch (InterruptedException stopping) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
