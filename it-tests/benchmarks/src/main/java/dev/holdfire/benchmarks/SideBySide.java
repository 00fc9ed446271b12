package dev.holdfire.benchmarks;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Runs benchmarks without and with the agent. JMH's own output goes to standard error, and a
 * Markdown table to standard output.
 *
 * <p>A score is the fastest iteration: the differences are small, and other work on the machine
 * only ever adds time. With {@code -f} the two sides take turns, so that a busy spell meets both.
 *
 * <p>A benchmark gives the agent its settings as system properties, in
 * {@code @Fork(jvmArgsAppend)}.
 */
public final class SideBySide {
  private SideBySide() {}

  /** Takes the agent's jar, then JMH's command line. */
  public static void main(String[] args) throws CommandLineOptionException, RunnerException {
    Options given = new CommandLineOptions(Arrays.copyOfRange(args, 1, args.length));
    Map<String, Result<?>> without = new LinkedHashMap<>();
    Map<String, Result<?>> with = new LinkedHashMap<>();
    for (int round = 0; round < given.getForkCount().orElse(1); round++) {
      measure(without, given);
      measure(with, given, "-javaagent:" + args[0]);
    }

    System.out.println("| Benchmark | Without | With | Difference | Unit |");
    System.out.println("|---|---:|---:|---:|---|");
    without.forEach((name, plain) -> System.out.println(row(name, plain, with.get(name))));
  }

  private static void measure(Map<String, Result<?>> best, Options given, String... jvmArguments)
      throws RunnerException {
    List<String> prepended = new ArrayList<>(List.of(jvmArguments));
    prepended.addAll(Jvms.FIXED_HEAP);
    prepended.addAll(given.getJvmArgsPrepend().orElse(List.of()));
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .parent(given)
            .jvmArgsPrepend(prepended.toArray(String[]::new))
            .shouldFailOnError(true);
    if (given.getForkCount().hasValue()) {
      options.forks(1);
    }
    VerboseMode verbosity = given.verbosity().orElse(VerboseMode.NORMAL);
    Runner runner =
        new Runner(
            options.build(), OutputFormatFactory.createFormatInstance(System.err, verbosity));

    for (RunResult run : runner.run()) {
      best.merge(
          name(run.getParams()),
          run.getPrimaryResult(),
          (known, latest) -> fastest(latest) < fastest(known) ? latest : known);
    }
  }

  private static String name(BenchmarkParams run) {
    return run.getBenchmark().replace(SideBySide.class.getPackageName() + ".", "")
        + run.getParamsKeys().stream()
            .map(key -> " " + key + "=" + run.getParam(key))
            .collect(joining());
  }

  private static String row(String name, Result<?> without, Result<?> with) {
    double difference = fastest(with) - fastest(without);
    return String.format(
        Locale.ROOT,
        "| %s | %.1f | %.1f | %+.1f (%+.1f%%) | %s |",
        name,
        fastest(without),
        fastest(with),
        difference,
        100 * difference / fastest(without),
        without.getScoreUnit());
  }

  private static double fastest(Result<?> result) {
    return result.getStatistics().getMin();
  }
}
