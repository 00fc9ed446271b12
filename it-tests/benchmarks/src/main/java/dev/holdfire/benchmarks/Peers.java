package dev.holdfire.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Measures Holdfire beside the OpenTelemetry Java agent, and prints their ratios as Markdown. */
public final class Peers {
  private static final int STARTS = 7;

  private static final List<String> PEER =
      List.of("-javaagent:it-tests/benchmarks/target/opentelemetry-javaagent.jar");

  private final List<String> holdfire;
  private final Discarder collector;

  private Peers(String agent, Discarder collector) {
    this.holdfire = List.of("-javaagent:" + agent);
    this.collector = collector;
  }

  /** Takes the agent's jar, then the name of one part for that alone. */
  public static void main(String[] args) throws Exception {
    try (Discarder collector = new Discarder()) {
      Peers peers = new Peers(args[0], collector);
      for (String each :
          args.length > 1 ? List.of(args[1]) : List.of("calls", "export", "start", "service")) {
        switch (each) {
          case "calls" -> peers.compareCalls();
          case "export" -> new ExportCost(collector).compare(PEER, peers.holdfire);
          case "start" -> peers.compareStarts();
          case "service" -> new ServiceLoad().compare(peers.holdfire);
          case "full" -> peers.fillLedger();
          default -> throw new IllegalArgumentException("No part is named " + each);
        }
      }
    }
  }

  private void compareCalls() throws IOException {
    new CallCost(both(PEER, collector.options()), holdfire).compare();
    if (collector.spans() == 0) {
      throw new IllegalStateException("The peer exported no span");
    }
  }

  private void fillLedger() throws IOException {
    if (Jvms.ofMain(holdfire, FullLedger.class).inheritIO().start().onExit().join().exitValue()
        != 0) {
      throw new IOException("The rounds on a full ledger failed");
    }
  }

  private void compareStarts() throws IOException {
    Map<String, List<String>> options = new LinkedHashMap<>();
    options.put("No agent", List.of());
    options.put("The peer, exporting", both(PEER, collector.options()));
    options.put("Holdfire, not exporting", holdfire);
    options.put("Holdfire, exporting", both(holdfire, collector.options()));
    Map<String, List<Start>> starts = new LinkedHashMap<>();
    for (int round = 0; round < STARTS; round++) {
      for (Map.Entry<String, List<String>> setUp : options.entrySet()) {
        starts
            .computeIfAbsent(setUp.getKey(), name -> new ArrayList<>())
            .add(Start.with(setUp.getValue()));
      }
    }
    List<Start> medians = starts.values().stream().map(Start::median).toList();
    Start bare = medians.get(0);
    Start peer = medians.get(1);

    Table.row("%n| One start | s | Delay, as a ratio | Resident MB | Memory added, as a ratio |");
    Table.row("|---|---:|---:|---:|---:|");
    starts.forEach(
        (name, all) -> {
          Start start = Start.median(all);
          Table.row(
              "| %s | %.2f | %.2f | %.0f | %.2f |",
              name,
              start.seconds(),
              (start.seconds() - bare.seconds()) / (peer.seconds() - bare.seconds()),
              start.residentMegabytes(),
              (start.residentMegabytes() - bare.residentMegabytes())
                  / (peer.residentMegabytes() - bare.residentMegabytes()));
        });
  }

  private static List<String> both(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
