package dev.holdfire.agent.engine.delivery;

import dev.holdfire.agent.engine.frame.RequestFrame;
import dev.holdfire.agent.engine.frame.RequestRun;
import dev.holdfire.agent.engine.model.BoundedMap;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.log.Log;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Makes each delivery of some work one run of a request. */
public final class Deliveries {
  /** It stays below the time after which brokers commonly deliver a message again. */
  private static final long PATIENCE = Duration.ofSeconds(10).toNanos();

  /** Another chunk's write counts as running until that whole chunk is committed. */
  private static final long CHUNK_PATIENCE = Duration.ofMinutes(1).toNanos();

  private final long keep;
  private final RedeliveryPace pace;

  /** For the ids that were first delivered lately, the request of the latest such message. */
  private final Map<String, String> latestById = new BoundedMap<>();

  public Deliveries(Clock clock, long keep) {
    this.keep = keep;
    this.pace = new RedeliveryPace(clock);
  }

  /** A further run of the request with this id. */
  public RequestRun runOf(String id) {
    return RequestRun.ofDelivery(id, keep, PATIENCE, false);
  }

  public RequestRun runInChunk(String id) {
    return RequestRun.ofDelivery(id, keep, CHUNK_PATIENCE, false);
  }

  /**
   * A run for an id that different messages may have.
   *
   * @param isFirst whether the broker says that this message has not been delivered before
   */
  public RequestRun runOfReusable(String id, boolean isFirst) {
    synchronized (latestById) {
      if (!isFirst) {
        return runOf(latestById.getOrDefault(id, id));
      }
      // Otherwise a message that fails before its write would come back to the earlier one's.
      String request = latestById.remove(id) == null ? id : id + ":" + UUID.randomUUID();
      latestById.put(id, request);
      return RequestRun.ofDelivery(request, keep, PATIENCE, true);
    }
  }

  /**
   * Opens a run on this thread, and returns what closes it. The work has nothing to do with whoever
   * started its listener.
   */
  public Runnable open(RequestRun run) {
    return new RequestFrame(null, run).open();
  }

  /**
   * As {@link #open}, under a broker that may hand a failed message back at once. Closing may wait
   * a moment: see {@link RedeliveryPace}.
   *
   * @param run null for a message that has no id
   */
  public Runnable openPaced(String library, @Nullable RequestRun run, boolean isRedelivery) {
    if (run == null) {
      Log.warnOnce(
          library
              + " has delivered a message with no id, so a write that succeeded runs again if the"
              + " message comes back. Have the producer set message ids.");
    }
    Runnable endRun = run == null ? () -> {} : open(run);
    if (!isRedelivery) {
      return endRun;
    }
    Runnable endPace = pace.open();
    return () -> {
      endPace.run();
      endRun.run();
    };
  }
}
