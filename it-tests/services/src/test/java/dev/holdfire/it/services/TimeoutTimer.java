package dev.holdfire.it.services;

import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.Script;
import dev.holdfire.it.harness.Waits;
import java.time.Duration;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** A client's timer, on which a timeout ends when the server has read the request. */
final class TimeoutTimer extends ScheduledThreadPoolExecutor {
  /** The timeout to give the client. It is too long ever to end by the clock. */
  static final Duration TIMEOUT = Duration.ofHours(1);

  private final Script server;
  private final AtomicBoolean isArmed = new AtomicBoolean();

  TimeoutTimer(Script server) {
    super(1);
    this.server = server;
  }

  /** Makes the server forget its script, and leave the next request unanswered. */
  void timesOutTheNextRequest() {
    server.clear();
    server.next(Reply.SILENCE);
    isArmed.set(true);
  }

  @Override
  public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
    if (unit.toMillis(delay) != TIMEOUT.toMillis() || !isArmed.getAndSet(false)) {
      return super.schedule(task, delay, unit);
    }
    Runnable onArrival =
        () -> {
          Waits.until(() -> server.count() > 0);
          task.run();
        };
    return super.schedule(onArrival, 0, unit);
  }
}
