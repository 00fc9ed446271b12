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
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Runs benchmarks without and with the agent. JMH's own output goes to standard error, and a
 * Markdown table to standard output.
 *
 * <p>A benchmark gives the agent its settings as system properties, in
 * {@code @Fork(jvmArgsAppend)}.
 */
public final class SideBySide {
  private SideBySide() {}

  /** Takes the agent's jar, then JMH's command line. */
  public static void main(String[] args) throws CommandLineOptionException, RunnerException {
    Options given = new CommandLineOptions(Arrays.copyOfRange(args, 1, args.length));
    Map<String, Result<?>> without = measure(given);
    Map<String, Result<?>> with = measure(given, "-javaagent:" + args[0]);

    System.out.println("| Benchmark | Without | With | Difference | Unit |");
    System.out.println("|---|---:|---:|---:|---|");
    without.forEach((name, plain) -> System.out.println(row(name, plain, with.get(name))));
  }

  private static Map<String, Result<?>> measure(Options given, String... jvmArguments)
      throws RunnerException {
    List<String> prepended = new ArrayList<>(List.of(jvmArguments));
    prepended.addAll(given.getJvmArgsPrepend().orElse(List.of()));
    Options options =
        new OptionsBuilder()
            .parent(given)
            .jvmArgsPrepend(prepended.toArray(String[]::new))
            .shouldFailOnError(true)
            .build();
    VerboseMode verbosity = given.verbosity().orElse(VerboseMode.NORMAL);
    Runner runner =
        new Runner(options, OutputFormatFactory.createFormatInstance(System.err, verbosity));

    Map<String, Result<?>> results = new LinkedHashMap<>();
    for (RunResult run : runner.run()) {
      results.put(name(run.getParams()), run.getPrimaryResult());
    }
    return results;
  }

  private static String name(BenchmarkParams run) {
    return run.getBenchmark().replace(SideBySide.class.getPackageName() + ".", "")
        + run.getParamsKeys().stream()
            .map(key -> " " + key + "=" + run.getParam(key))
            .collect(joining());
  }

  private static String row(String name, Result<?> without, Result<?> with) {
    double difference = with.getScore() - without.getScore();
    return String.format(
        Locale.ROOT,
        "| %s | %s | %s | %+.1f (%+.1f%%) | %s |",
        name,
        score(without),
        score(with),
        difference,
        100 * difference / without.getScore(),
        without.getScoreUnit());
  }

  private static String score(Result<?> result) {
    // JMH gives no error for fewer than three iterations.
    return Double.isNaN(result.getScoreError())
        ? String.format(Locale.ROOT, "%.1f", result.getScore())
        : String.format(Locale.ROOT, "%.1f +/- %.1f", result.getScore(), result.getScoreError());
  }
}
