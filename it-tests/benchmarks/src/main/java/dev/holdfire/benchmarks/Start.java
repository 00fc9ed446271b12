package dev.holdfire.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** One start of a Spring Boot web application, until its tool has answered a first request. */
record Start(double seconds, double residentMegabytes) {
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

  private static final String APPLICATION = "it-tests/benchmarks/web-app/target/web-app.jar";

  static Start with(List<String> options) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(JAVA);
    command.addAll(options);
    command.addAll(List.of("-jar", APPLICATION));
    long began = System.nanoTime();
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    try {
      if (process.inputReader().lines().noneMatch("answered"::equals)) {
        throw new IOException("The application did not answer: " + command);
      }
      return new Start((System.nanoTime() - began) / 1e9, residentKilobytes(process) / 1024);
    } finally {
      process.destroyForcibly().onExit().join();
    }
  }

  static Start median(List<Start> starts) {
    return new Start(median(starts, Start::seconds), median(starts, Start::residentMegabytes));
  }

  private static double median(List<Start> starts, ToDoubleFunction<Start> figure) {
    return starts.stream().mapToDouble(figure).sorted().toArray()[starts.size() / 2];
  }

  private static double residentKilobytes(Process process) throws IOException {
    Process ps = new ProcessBuilder("ps", "-o", "rss=", "-p", "" + process.pid()).start();
    return Double.parseDouble(ps.inputReader().readLine().strip());
  }
}
