package dev.holdfire.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Measures Holdfire beside the OpenTelemetry Java agent, and prints their ratios as Markdown. */
public final class Peers {
  private static final int STARTS = 7;
  private static final int CALL_ROUNDS = 3;

  private static final List<String> PEER =
      List.of("-javaagent:it-tests/benchmarks/target/opentelemetry-javaagent.jar");

  private final List<String> holdfire;
  private final Options given;
  private final Discarder collector;

  private record Case(String name, String method, List<String> jvmOptions) {}

  private Peers(String agent, Options given, Discarder collector) {
    this.holdfire = List.of("-javaagent:" + agent);
    this.given = given;
    this.collector = collector;
  }

  /** Takes the agent's jar, then the name of one part for that alone, then JMH's options. */
  public static void main(String[] args) throws Exception {
    String part = args.length > 1 && !args[1].startsWith("-") ? args[1] : null;
    Options given =
        new CommandLineOptions(Arrays.copyOfRange(args, part != null ? 2 : 1, args.length));
    try (Discarder collector = new Discarder()) {
      Peers peers = new Peers(args[0], given, collector);
      for (String each :
          part != null ? List.of(part) : List.of("calls", "export", "start", "service")) {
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

  /** In turns, one JVM at a time, so that a slow spell of the machine meets them all. */
  private void compareCalls() throws RunnerException {
    List<Case> cases =
        List.of(
            new Case(
                "The peer's `@WithSpan`, exporting", "withSpan", both(PEER, collector.options())),
            new Case("Read", "read", holdfire),
            new Case("Write", "write", holdfire),
            new Case("Write with a key, on a full ledger", "keyedWrite", holdfire));
    List<double[]> rounds = new ArrayList<>();
    while (rounds.size() < CALL_ROUNDS) {
      double[] nanos = new double[cases.size()];
      for (int i = 0; i < nanos.length; i++) {
        nanos[i] = medianNanos(cases.get(i));
      }
      rounds.add(nanos);
    }
    if (collector.spans() == 0) {
      throw new IllegalStateException("The peer exported no span");
    }
    Table.row("| One call | ns | Ratio to the peer |%n|---|---:|---:|");
    double peer = Table.median(rounds, nanos -> nanos[0]);
    for (int i = 0; i < cases.size(); i++) {
      int column = i;
      double own = Table.median(rounds, nanos -> nanos[column]);
      Table.row("| %s | %.0f | %.2f |", cases.get(i).name, own, own / peer);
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

  private double medianNanos(Case call) throws RunnerException {
    Options options =
        new OptionsBuilder()
            .parent(given)
            .include(CallBenchmark.class.getName() + "." + call.method + "$")
            .jvmArgs(Jvms.FIXED_HEAP.toArray(String[]::new))
            .jvmArgsPrepend(call.jvmOptions.toArray(String[]::new))
            .shouldFailOnError(true)
            .build();
    return new Runner(
            options, OutputFormatFactory.createFormatInstance(System.err, VerboseMode.NORMAL))
        .runSingle()
        .getPrimaryResult()
        .getStatistics()
        .getPercentile(50);
  }

  private static List<String> both(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
