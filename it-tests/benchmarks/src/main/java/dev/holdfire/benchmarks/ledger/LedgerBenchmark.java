package dev.holdfire.benchmarks.ledger;

import dev.holdfire.it.harness.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A guarded write beside two bare commits, on each SQL store as it grows. It is not a JMH
 * benchmark, because a disk's speed drifts: the two have to take turns within one process.
 */
public final class LedgerBenchmark {
  private static final List<Integer> RECORDS = List.of(0, 100_000, 1_000_000);
  private static final List<Integer> SMOKE_RECORDS = List.of(0, 1_000);

  private final String agent;
  private final boolean isSmoke;

  private LedgerBenchmark(String agent, boolean isSmoke) {
    this.agent = agent;
    this.isSmoke = isSmoke;
  }

  /** Takes the agent's jar, and "smoke" for a run too short to measure. */
  public static void main(String[] arguments) throws Exception {
    LedgerBenchmark benchmark =
        new LedgerBenchmark(arguments[0], List.of(arguments).contains("smoke"));
    System.out.println(
        "| Store | Records at the start | Callers | Two bare commits, us | Guarded write, us | Ratio |");
    System.out.println("|---|---:|---:|---:|---:|---:|");
    Path folder = Files.createTempDirectory("holdfire-benchmark");
    try {
      benchmark.measure(
          Store.SQLITE,
          "jdbc:sqlite:" + folder.resolve("ledger.db"),
          "jdbc:sqlite:" + folder.resolve("bare.db"));
    } finally {
      delete(folder);
    }
    if (Postgres.isInstalled()) {
      try (Postgres cluster = Postgres.start()) {
        benchmark.measure(Store.POSTGRESQL, cluster.newDatabase(), cluster.newDatabase());
      }
    }
  }

  private void measure(Store store, String ledgerUrl, String bareUrl)
      throws IOException, InterruptedException, SQLException {
    store.createBareTable(bareUrl);
    Duration round = Duration.ofMillis(isSmoke ? 5 : 250);
    for (int records : isSmoke ? SMOKE_RECORDS : RECORDS) {
      // The first process makes the ledger's tables.
      if (records > 0) {
        store.fillLedger(ledgerUrl, records);
        store.fillBareTable(bareUrl, records);
      }
      Process turns =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-javaagent:" + agent,
                  "-Dholdfire.ledger=" + ledgerUrl.replace("jdbc:sqlite:", "sqlite:"),
                  "-cp",
                  System.getProperty("java.class.path"),
                  Turns.class.getName(),
                  store.name(),
                  bareUrl,
                  Integer.toString(records),
                  round.toString())
              .inheritIO()
              .start();
      if (turns.waitFor() != 0) {
        throw new IllegalStateException("The measurement on " + store + " failed");
      }
    }
  }

  private static void delete(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
