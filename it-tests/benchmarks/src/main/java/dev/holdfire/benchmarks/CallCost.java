package dev.holdfire.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The time of one call. The machine has slow spells, so the processes take short turns, and a ratio
 * is taken within each round. There are several sets of them, since no two are compiled alike.
 */
final class CallCost {
  private static final int SETS = 3;
  private static final int ROUNDS = 41;
  private static final int CALLS = 50_000;

  /** A service that has run for a while has a full ledger, and forgets a key for each new one. */
  private static final int WARM_UP_ROUNDS = 3 * FullLedger.KEYS / CALLS;

  private record Case(String name, String method, List<String> options) {}

  private final List<Case> cases;

  CallCost(List<String> exportingPeer, List<String> holdfire) {
    this.cases =
        List.of(
            new Case("The peer's `@WithSpan`, exporting", "withSpan", exportingPeer),
            new Case("Read", "read", holdfire),
            new Case("Write", "write", holdfire),
            new Case("Write with a key, on a full ledger", "keyedWrite", holdfire));
  }

  void compare() throws IOException {
    List<double[]> rounds = new ArrayList<>();
    for (int set = 0; set < SETS; set++) {
      rounds.addAll(roundsOfOneSet());
    }
    Table.row("| One call | ns | Ratio to the peer |%n|---|---:|---:|");
    for (int i = 0; i < cases.size(); i++) {
      int own = i;
      Table.row(
          "| %s | %.0f | %.2f |",
          cases.get(i).name,
          Table.median(rounds, nanos -> nanos[own]),
          Table.median(rounds, nanos -> nanos[own] / nanos[0]));
    }
  }

  private List<double[]> roundsOfOneSet() throws IOException {
    List<Process> processes = new ArrayList<>();
    try {
      for (Case each : cases) {
        processes.add(PacedCalls.start(each.options, each.method));
      }
      List<double[]> rounds = new ArrayList<>();
      while (rounds.size() < WARM_UP_ROUNDS + ROUNDS) {
        rounds.add(
            processes.stream()
                .mapToDouble(process -> PacedCalls.order(process, CALLS, PacedCalls.UNPACED))
                .toArray());
      }
      return rounds.subList(WARM_UP_ROUNDS, rounds.size());
    } finally {
      processes.forEach(Process::destroyForcibly);
    }
  }
}
