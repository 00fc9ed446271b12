package dev.holdfire.benchmarks.ledger;

import dev.holdfire.Holdfire;
import dev.holdfire.IdempotencyKey;
import dev.holdfire.Mutating;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;

/** Under the agent: bare and guarded writes take turns, and the medians are printed. */
final class Turns {
  private static final List<Integer> CALLERS = List.of(1, 8);
  private static final int WARM_UP_ROUNDS = 5;
  private static final int COMPILING_CALLERS = 32;
  private static final int COMPILING_ROUNDS = 40;
  private static final int ROUNDS = 15;
  private static final int KEY_BYTES = 32;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Duration round;

  private interface Write {
    void make() throws SQLException;
  }

  private Turns(Duration round) {
    this.round = round;
  }

  /** Takes the store, the bare table's URL, the records in each, and the length of a turn. */
  public static void main(String[] arguments) throws Exception {
    if (!Holdfire.isActive()) {
      throw new IllegalStateException("The agent is not attached");
    }
    Store store = Store.valueOf(arguments[0]);
    Turns turns = new Turns(Duration.parse(arguments[3]));
    try {
      turns.warmUp();
      for (int callers : CALLERS) {
        String figures = turns.compare(store, arguments[1], callers);
        System.out.printf(
            Locale.ROOT,
            "| %s | %,d | %d | %s |%n",
            store,
            Integer.parseInt(arguments[2]),
            callers,
            figures);
      }
    } finally {
      turns.threads.shutdown();
    }
  }

  /** It has a key, so that its result is stored too. */
  @Mutating
  static String createTicket(@IdempotencyKey String key, String title) {
    return title + key;
  }

  /** A lone caller commits too seldom for the compiler, so many callers go first. */
  private void warmUp() throws Exception {
    for (int i = 0; i < COMPILING_ROUNDS; i++) {
      microsPerWrite(guarded(COMPILING_CALLERS));
    }
  }

  private static List<Write> guarded(int callers) {
    return Collections.nCopies(
        callers,
        () -> createTicket(Long.toString(ThreadLocalRandom.current().nextLong()), "ticket"));
  }

  private String compare(Store store, String bareUrl, int callers) throws Exception {
    List<Write> guarded = guarded(callers);
    List<Connection> connections = new ArrayList<>();
    List<Write> bare = new ArrayList<>();
    while (bare.size() < callers) {
      Connection connection = store.connect(bareUrl);
      connections.add(connection);
      bare.add(twoCommits(connection));
    }
    double[] bareMicros = new double[ROUNDS];
    double[] guardedMicros = new double[ROUNDS];
    double[] ratios = new double[ROUNDS];
    for (int i = -WARM_UP_ROUNDS; i < ROUNDS; i++) {
      int kept = Math.max(i, 0);
      bareMicros[kept] = microsPerWrite(bare);
      guardedMicros[kept] = microsPerWrite(guarded);
      ratios[kept] = guardedMicros[kept] / bareMicros[kept];
    }
    for (Connection connection : connections) {
      connection.close();
    }
    return String.format(
        Locale.ROOT,
        "%.0f | %.0f | %.2f",
        median(bareMicros),
        median(guardedMicros),
        median(ratios));
  }

  /** The least that a durable ledger can do: insert an intent, then update it. */
  private static Write twoCommits(Connection connection) throws SQLException {
    PreparedStatement claim = connection.prepareStatement("INSERT INTO bare VALUES (?, 'running')");
    PreparedStatement end =
        connection.prepareStatement("UPDATE bare SET state = 'applied' WHERE call_key = ?");
    return () -> {
      byte[] key = new byte[KEY_BYTES];
      ThreadLocalRandom.current().nextBytes(key);
      claim.setBytes(1, key);
      claim.executeUpdate();
      end.setBytes(1, key);
      end.executeUpdate();
    };
  }

  /** The round's time over the writes of all callers. */
  private double microsPerWrite(List<Write> callers) throws Exception {
    long start = System.nanoTime();
    List<Callable<Integer>> tasks = new ArrayList<>();
    callers.forEach(write -> tasks.add(() -> repeat(write, start)));
    int writes = 0;
    for (Future<Integer> made : threads.invokeAll(tasks)) {
      writes += made.get();
    }
    return (System.nanoTime() - start) / 1e3 / writes;
  }

  private int repeat(Write write, long start) throws SQLException {
    int writes = 0;
    do {
      write.make();
      writes++;
    } while (System.nanoTime() - start < round.toNanos());
    return writes;
  }

  private static double median(double[] values) {
    Arrays.sort(values);
    return values[values.length / 2];
  }
}
