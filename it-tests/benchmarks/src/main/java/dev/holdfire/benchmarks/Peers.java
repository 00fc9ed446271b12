package dev.holdfire.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Measures Holdfire beside the OpenTelemetry Java agent, and prints their ratios as Markdown. */
public final class Peers {
  private static final int STARTS = 7;
  private static final String PEER_SPAN = "The peer's `@WithSpan`, exporting";
  private static final String KEYED = "Write with a key, on a full ledger, not exporting";

  /** A heap that grows would add the system's page faults to whatever allocates. */
  static final List<String> FIXED_HEAP = List.of("-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch");

  private static final List<String> PEER =
      List.of("-javaagent:it-tests/benchmarks/target/opentelemetry-javaagent.jar");

  private final List<String> holdfire;
  private final Options given;
  private final Discarder collector;

  private Peers(String agent, Options given, Discarder collector) {
    this.holdfire = List.of("-javaagent:" + agent);
    this.given = given;
    this.collector = collector;
  }

  /** Takes the agent's jar, then {@code keyed} for keyed writes alone, then JMH's options. */
  public static void main(String[] args)
      throws CommandLineOptionException, IOException, RunnerException {
    boolean isKeyed = args.length > 1 && args[1].equals("keyed");
    Options given = new CommandLineOptions(Arrays.copyOfRange(args, isKeyed ? 2 : 1, args.length));
    try (Discarder collector = new Discarder()) {
      Peers peers = new Peers(args[0], given, collector);
      if (isKeyed) {
        peers.compareKeyedWrites();
      } else {
        peers.compareCalls();
        peers.compareStarts();
      }
    }
  }

  private void compareCalls() throws RunnerException {
    Result<?> peer = exporting("withSpan", PEER);
    Map<String, Result<?>> calls = new LinkedHashMap<>();
    calls.put("A plain call", call("plain", 1, List.of()));
    calls.put("Resilience4j Retry", call("resilience4j", 1, List.of()));
    calls.put(PEER_SPAN, peer);
    calls.put("Read, not exporting", call("read", 1, holdfire));
    calls.put("Write, not exporting", call("write", 1, holdfire));
    calls.put("The same on each of two threads", call("write", 2, holdfire));
    calls.put(KEYED, call("keyedWrite", 1, holdfire));
    calls.put("Write, exporting", exporting("write", holdfire));
    calls.put("Write, exporting through the peer", exporting("write", both(holdfire, PEER)));
    printRatios(calls, peer);
  }

  private void compareKeyedWrites() throws IOException, RunnerException {
    Result<?> peer = exporting("withSpan", PEER);
    Map<String, Result<?>> calls = new LinkedHashMap<>();
    calls.put(PEER_SPAN, peer);
    calls.put(KEYED, call("keyedWrite", 1, holdfire));
    printRatios(calls, peer);

    print("");
    List<String> main =
        List.of("-cp", System.getProperty("java.class.path"), FullLedger.class.getName());
    List<String> command = both(both(List.of(Start.JAVA), FIXED_HEAP), both(holdfire, main));
    if (new ProcessBuilder(command).inheritIO().start().onExit().join().exitValue() != 0) {
      throw new IOException("The rounds on a full ledger failed: " + command);
    }
  }

  private static void printRatios(Map<String, Result<?>> calls, Result<?> peer) {
    print("| One call | ns | Ratio to the peer |%n|---|---:|---:|");
    calls.forEach(
        (name, call) ->
            print(
                "| %s | %.0f +/- %.0f | %.2f |",
                name, call.getScore(), call.getScoreError(), call.getScore() / peer.getScore()));
  }

  /** In turns, so that a slow spell of the machine meets them all. */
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

    print("%n| One start | s | Delay, as a ratio | Resident MB | Memory added, as a ratio |");
    print("|---|---:|---:|---:|---:|");
    starts.forEach(
        (name, all) -> {
          Start start = Start.median(all);
          print(
              "| %s | %.2f | %.2f | %.0f | %.2f |",
              name,
              start.seconds(),
              (start.seconds() - bare.seconds()) / (peer.seconds() - bare.seconds()),
              start.residentMegabytes(),
              (start.residentMegabytes() - bare.residentMegabytes())
                  / (peer.residentMegabytes() - bare.residentMegabytes()));
        });
  }

  private Result<?> exporting(String method, List<String> agents) throws RunnerException {
    Result<?> result = call(method, 1, both(agents, collector.options()));
    collector.requireSpans();
    return result;
  }

  private Result<?> call(String method, int threads, List<String> jvmOptions)
      throws RunnerException {
    Options options =
        new OptionsBuilder()
            .parent(given)
            .include(CallBenchmark.class.getName() + "." + method + "$")
            .threads(threads)
            .jvmArgs(FIXED_HEAP.toArray(String[]::new))
            .jvmArgsPrepend(jvmOptions.toArray(String[]::new))
            .shouldFailOnError(true)
            .build();
    return new Runner(
            options, OutputFormatFactory.createFormatInstance(System.err, VerboseMode.NORMAL))
        .runSingle()
        .getPrimaryResult();
  }

  private static List<String> both(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }
}
