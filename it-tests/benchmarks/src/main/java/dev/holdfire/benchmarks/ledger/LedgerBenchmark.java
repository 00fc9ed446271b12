package dev.holdfire.benchmarks.ledger;

import dev.holdfire.it.harness.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A guarded write beside two bare commits, on each SQL store as it grows. It is not a JMH
 * benchmark, because a disk's speed drifts: the two have to take turns within one process.
 */
public final class LedgerBenchmark {
  private static final List<Integer> RECORDS = List.of(0, 100_000, 1_000_000);
  private static final List<Integer> SMOKE_RECORDS = List.of(0, 1_000);
  private static final int SWEPT_RECORDS = 500_000;

  private final String agent;
  private final boolean isSmoke;

  private LedgerBenchmark(String agent, boolean isSmoke) {
    this.agent = agent;
    this.isSmoke = isSmoke;
  }

  /**
   * Takes the agent's jar, then "smoke" for a run too short to measure or "sweep" for that alone.
   */
  public static void main(String[] arguments) throws Exception {
    List<String> words = List.of(arguments);
    LedgerBenchmark benchmark = new LedgerBenchmark(arguments[0], words.contains("smoke"));
    Path folder = Files.createTempDirectory("holdfire-benchmark");
    try {
      if (!words.contains("sweep")) {
        benchmark.measureGrowth(folder);
      }
      benchmark.measureSweep("jdbc:sqlite:" + folder.resolve("swept.db"));
    } finally {
      delete(folder);
    }
  }

  private void measureGrowth(Path folder) throws IOException, InterruptedException, SQLException {
    System.out.println(
        "| Store | Records at the start | Callers | Two bare commits, us | Guarded write, us | Ratio |");
    System.out.println("|---|---:|---:|---:|---:|---:|");
    measure(
        Store.SQLITE,
        "jdbc:sqlite:" + folder.resolve("ledger.db"),
        "jdbc:sqlite:" + folder.resolve("bare.db"));
    if (Postgres.isInstalled()) {
      try (Postgres cluster = Postgres.start()) {
        measure(Store.POSTGRESQL, cluster.newDatabase(), cluster.newDatabase());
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
      underAgent(ledgerUrl, Turns.class, store.name(), bareUrl, records, round);
    }
  }

  private void measureSweep(String url) throws IOException, InterruptedException, SQLException {
    int records = isSmoke ? 1_000 : SWEPT_RECORDS;
    System.out.println();
    System.out.println(
        "| Write before the sweep, us | During it, us | Ratio | Expired records left |");
    System.out.println("|---:|---:|---:|---:|");
    underAgent(url, Sweep.class);
    Store.SQLITE.fillLedger(url, records);
    long expiry = Store.SQLITE.expireFilled(url, Duration.ofSeconds(isSmoke ? 2 : 20));
    underAgent(url, Sweep.class, expiry, isSmoke ? 100 : 5_000);
    System.out.printf(Locale.ROOT, "| %,d |%n", Store.SQLITE.countFilled(url));
  }

  private void underAgent(String ledgerUrl, Class<?> main, Object... arguments)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-javaagent:" + agent,
                "-Dholdfire.ledger=" + ledgerUrl.replace("jdbc:sqlite:", "sqlite:"),
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
    Stream.of(arguments).map(String::valueOf).forEach(command::add);
    if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
      throw new IllegalStateException(main.getSimpleName() + " failed");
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
