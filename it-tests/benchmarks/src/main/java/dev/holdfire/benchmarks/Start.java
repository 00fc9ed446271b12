package dev.holdfire.benchmarks;

import java.io.IOException;
import java.util.List;

/** One start of a Spring Boot web application, until its tool has answered a first request. */
record Start(double seconds, double residentMegabytes) {
  private static final String ANSWERED = "answered at ";

  static Start with(List<String> options) throws IOException {
    long began = System.nanoTime();
    Process process = Jvms.ofWebApp(options).start();
    try {
      awaitAddress(process);
      return new Start((System.nanoTime() - began) / 1e9, residentKilobytes(process) / 1024);
    } finally {
      process.destroyForcibly().onExit().join();
    }
  }

  static Start median(List<Start> starts) {
    return new Start(
        Table.median(starts, Start::seconds), Table.median(starts, Start::residentMegabytes));
  }

  /** Waits for the first answer, which tells the application's URL. */
  static String awaitAddress(Process application) throws IOException {
    return application
        .inputReader()
        .lines()
        .filter(line -> line.startsWith(ANSWERED))
        .findFirst()
        .orElseThrow(() -> new IOException("The application did not answer"))
        .substring(ANSWERED.length());
  }

  private static double residentKilobytes(Process process) throws IOException {
    Process ps = new ProcessBuilder("ps", "-o", "rss=", "-p", "" + process.pid()).start();
    return Double.parseDouble(ps.inputReader().readLine().strip());
  }
}
