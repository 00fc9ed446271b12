package dev.holdfire.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Measures what the MCP gateway adds on standard streams, beside the same server with no gateway.
 */
public final class GatewayBenchmark {
  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();
  private static final int STARTS = 5;
  private static final int WARM_UP = 2_000;
  private static final int SAMPLES = 1_000;
  private static final int LONG_RUN = 100_000;

  private interface Step {
    void run(int number) throws Exception;
  }

  private GatewayBenchmark() {}

  /** Takes the agent's jar, and a folder for the ledger. */
  public static void main(String[] arguments) throws Exception {
    List<String> server =
        List.of(JAVA, "-cp", System.getProperty("java.class.path"), Server.class.getName());
    List<String> gateway =
        new ArrayList<>(
            List.of(
                JAVA,
                "-jar",
                arguments[0],
                "mcp",
                "--set",
                "ledger=sqlite:" + arguments[1] + "/ledger.db",
                "--"));
    gateway.addAll(server);

    System.out.println(
        "| Median, in ms | Direct | Through the gateway | Two bare commits |\n|---|---|---|---|");
    List<Host> started = new ArrayList<>();
    Step endOthers =
        number -> {
          while (!started.isEmpty()) {
            started.remove(0).close();
          }
        };
    double[] starts =
        medians(
            0,
            STARTS,
            n -> started.add(new Host(server)),
            endOthers,
            n -> started.add(new Host(gateway)),
            endOthers);
    print("From the start to the answer to `initialize`", starts[0], starts[2]);
    try (Host direct = new Host(server);
        Host guarded = new Host(gateway);
        Connection bare =
            DriverManager.getConnection(
                "jdbc:sqlite:" + arguments[1] + "/bare.db?journal_mode=WAL&synchronous=FULL");
        Statement commits = bare.createStatement()) {
      commits.execute("CREATE TABLE calls (id INTEGER PRIMARY KEY, state TEXT)");
      print(
          "A read",
          medians(WARM_UP, SAMPLES, n -> direct.call("read", n), n -> guarded.call("read", n)));
      print(
          "A write",
          medians(
              WARM_UP,
              SAMPLES,
              n -> direct.call("write", n),
              n -> guarded.call("write", n),
              n -> commitTwice(commits, n)));
      print(
          "A read with a result of 10 MB",
          medians(2, STARTS, n -> direct.call("large", n), n -> guarded.call("large", n)));

      System.out.println("\n| Calls, every tenth a new write | Live heap in MB |\n|---|---|");
      for (int n = 1; n <= LONG_RUN; n++) {
        guarded.call(n % 10 == 0 ? "write" : "read", n);
        if (n % (LONG_RUN / 4) == 0) {
          System.out.printf(Locale.ROOT, "| %,d | %.1f |%n", n, guarded.liveHeap() / 1e6);
        }
      }
    }
  }

  /** The steps take turns, so that the machine's noise meets them all alike. */
  private static double[] medians(int warmUp, int samples, Step... steps) throws Exception {
    long[][] nanos = new long[steps.length][warmUp + samples];
    for (int n = 0; n < warmUp + samples; n++) {
      for (int step = 0; step < steps.length; step++) {
        long start = System.nanoTime();
        steps[step].run(-n);
        nanos[step][n] = System.nanoTime() - start;
      }
    }
    return Arrays.stream(nanos)
        .mapToDouble(
            times -> Arrays.stream(times).skip(warmUp).sorted().toArray()[samples / 2] / 1e6)
        .toArray();
  }

  private static void print(String label, double... millis) {
    String cells =
        Arrays.stream(millis)
            .mapToObj(
                value -> String.format(Locale.ROOT, value < 10 ? " %.2f |" : " %.0f |", value))
            .collect(Collectors.joining());
    System.out.println("| " + label + " |" + cells + " |".repeat(3 - millis.length));
  }

  private static void commitTwice(Statement statement, int id) throws SQLException {
    statement.execute("INSERT INTO calls VALUES (" + id + ", 'running')");
    statement.execute("UPDATE calls SET state = 'applied' WHERE id = " + id);
  }

  /** A session with a command, which has answered {@code initialize}. */
  private static final class Host implements AutoCloseable {
    private final Process process;
    private int id;

    Host(List<String> command) throws IOException {
      process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
      ask("initialize", "{}");
    }

    void call(String tool, int number) throws IOException {
      ask(
          "tools/call",
          "{\"name\":\"" + tool + "\",\"arguments\":{\"title\":\"Ticket " + number + "\"}}");
    }

    /** The histogram's total, which is taken after a full collection. */
    long liveHeap() throws IOException {
      Process jcmd =
          new ProcessBuilder(
                  Path.of(JAVA).resolveSibling("jcmd").toString(),
                  "" + process.pid(),
                  "GC.class_histogram")
              .start();
      String total =
          jcmd.inputReader()
              .lines()
              .filter(line -> line.startsWith("Total"))
              .findFirst()
              .orElseThrow();
      return Long.parseLong(total.substring(total.lastIndexOf(' ') + 1));
    }

    private void ask(String method, String params) throws IOException {
      process
          .outputWriter()
          .append(
              "{\"id\":"
                  + ++id
                  + ",\"jsonrpc\":\"2.0\",\"method\":\""
                  + method
                  + "\",\"params\":"
                  + params
                  + "}\n")
          .flush();
      String answer = process.inputReader().readLine();
      if (answer == null || !answer.endsWith("done\"}]}}")) {
        throw new IOException("The server's answer did not come: " + answer);
      }
    }

    @Override
    public void close() throws IOException {
      process.getOutputStream().close();
      process.onExit().join();
    }
  }

  /** Answers at once, and does nothing else. */
  public static final class Server {
    private static final Pattern ID = Pattern.compile("\"id\":([^,]+)");
    private static final String TOOLS =
        """
        {"tools":[{"name":"read","annotations":{"readOnlyHint":true}},\
        {"name":"large","annotations":{"readOnlyHint":true}},\
        {"name":"write","annotations":{"readOnlyHint":false}}]}""";

    private Server() {}

    public static void main(String[] arguments) throws IOException {
      BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        String text = "x".repeat(line.contains("\"large\"") ? 10_000_000 : 200) + "done";
        String result =
            line.contains("tools/list")
                ? TOOLS
                : "{\"content\":[{\"type\":\"text\",\"text\":\"" + text + "\"}]}";
        String id = ID.matcher(line).results().findFirst().orElseThrow().group(1);
        System.out.write(
            ("{\"jsonrpc\":\"2.0\",\"id\":" + id + ",\"result\":" + result + "}\n")
                .getBytes(UTF_8));
        System.out.flush();
      }
    }
  }
}
