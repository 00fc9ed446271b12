package dev.holdfire.agent.engine;

import dev.holdfire.agent.identity.Digest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One run of a request. It numbers identical calls, so that the n-th can meet an earlier n-th. */
final class Run {
  /** A chain of tasks that each open a request keeps only this many of the ended ones. */
  private static final int MAX_ENDED = 4;

  final Object request;
  final long keep;

  /** Whether a broker names the request, so that other requests are surely other work. */
  final boolean isDelivery;

  /** Never 0, which stands for no run. */
  final long serial = ThreadLocalRandom.current().nextLong() | 1;

  /** A count that is pushed out is found again from the receipts. */
  private @Nullable Map<Digest, Integer> succeeded;

  private volatile boolean ended;

  Run(Object request, long keep) {
    this(request, keep, false);
  }

  Run(Object request, long keep, boolean isDelivery) {
    this.isDelivery = isDelivery;
    this.request = request;
    this.keep = keep;
  }

  List<Run> inside(List<Run> outer) {
    List<Run> runs = new ArrayList<>(List.of(this));
    int endedRuns = 0;
    for (Run run : outer) {
      if (!run.request.equals(request) && (!run.ended || ++endedRuns <= MAX_ENDED)) {
        runs.add(run);
      }
    }
    return List.copyOf(runs);
  }

  void end() {
    ended = true;
  }

  synchronized int nextOrdinal(Digest call) {
    return 1 + (succeeded == null ? 0 : succeeded.getOrDefault(call, 0));
  }

  /** The count is then found from the receipts, of which one has gone. */
  synchronized void countAgain(Digest call) {
    if (succeeded != null) {
      succeeded.remove(call);
    }
  }

  synchronized void succeeded(Digest call, int ordinal) {
    if (succeeded == null) {
      succeeded = new Newest<>();
    }
    succeeded.merge(call, ordinal, Math::max);
  }
}
