package dev.holdfire.benchmarks;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The CPU time that a whole process spends on each exported span, at a rate at which none is
 * dropped. The processes take turns, and one that makes plain calls gives the cost of the pacing.
 */
final class ExportCost {
  private static final int SPANS = 200_000;
  private static final int WARM_UP_ROUNDS = 3;
  private static final int ROUNDS = 9;

  /** The code that sends a batch is compiled only after thousands of them. */
  private static final Duration WARM_UP = Duration.ofSeconds(15);

  private static final int FIRST_RATE = 100_000;
  private static final int LOWEST_RATE = 5_000;
  private static final Duration LAST_BATCH = Duration.ofSeconds(2);

  private final Discarder collector;
  private int rate = FIRST_RATE;

  ExportCost(Discarder collector) {
    this.collector = collector;
  }

  void compare(List<String> peer, List<String> holdfire) throws IOException {
    List<Process> processes =
        List.of(start(List.of(), "plain"), start(peer, "withSpan"), start(holdfire, "write"));
    try {
      List<double[]> rounds = new ArrayList<>();
      processes.stream().skip(1).forEach(this::warmUp);
      for (int round = 0; round < WARM_UP_ROUNDS; round++) {
        processes.stream().skip(1).forEach(process -> nanosForEach(process, true));
      }
      while (rounds.size() < ROUNDS) {
        double pacing = nanosForEach(processes.get(0), false);
        double ofPeer = nanosForEach(processes.get(1), true) - pacing;
        double own = nanosForEach(processes.get(2), true) - pacing;
        if (Double.isNaN(ofPeer + own)) {
          slowDown();
        } else {
          rounds.add(new double[] {ofPeer, own, own / ofPeer});
        }
      }
      Table.row(
          "%n| One exported span, at up to %,d a second | ns of CPU | Ratio to the peer |", rate);
      Table.row("|---|---:|---:|");
      Table.row(
          "| The peer's `@WithSpan` | %.0f | 1.00 |", Table.median(rounds, round -> round[0]));
      Table.row(
          "| A write | %.0f | %.2f |",
          Table.median(rounds, round -> round[1]), Table.median(rounds, round -> round[2]));
    } finally {
      processes.forEach(Process::destroyForcibly);
    }
  }

  private void warmUp(Process process) {
    for (long end = System.nanoTime() + WARM_UP.toNanos(); System.nanoTime() - end < 0; ) {
      PacedCalls.order(process, SPANS, 20 * FIRST_RATE);
    }
    collector.awaitSpans(Long.MAX_VALUE, LAST_BATCH);
  }

  private void slowDown() {
    rate /= 2;
    if (rate < LOWEST_RATE) {
      throw new IllegalStateException("Spans are dropped at every rate");
    }
  }

  /** Not a number if a span was dropped. */
  private double nanosForEach(Process process, boolean exports) {
    Duration before = cpuOf(process);
    long expected = collector.spans() + (exports ? SPANS : 0);
    PacedCalls.order(process, SPANS, rate);
    return collector.awaitSpans(expected, LAST_BATCH)
        ? cpuOf(process).minus(before).toNanos() / (double) SPANS
        : Double.NaN;
  }

  private static Duration cpuOf(Process process) {
    return process.info().totalCpuDuration().orElseThrow();
  }

  private Process start(List<String> agent, String method) throws IOException {
    List<String> options = new ArrayList<>(agent);
    options.addAll(collector.options());
    options.add("-Dotel.bsp.schedule.delay=200");
    return PacedCalls.start(options, method);
  }
}
