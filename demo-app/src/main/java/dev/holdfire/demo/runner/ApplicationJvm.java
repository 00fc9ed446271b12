package dev.holdfire.demo.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.holdfire.demo.story.Player;
import dev.holdfire.demo.story.Story;
import java.io.IOException;
import java.io.Reader;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Forks the application. The two runs differ in the {@code -javaagent} option and nothing else. */
final class ApplicationJvm {
  private static final int TIMEOUT_SECONDS = 120;
  private static final String TRANSCRIPT = "transcript.properties";
  private static final String LOG = "application.log";
  private static final String INHERITED_SETTINGS =
      "OTEL_.*|HOLDFIRE_.*|JAVA_TOOL_OPTIONS|JDK_JAVA_OPTIONS|_JAVA_OPTIONS";

  private final String label;
  private final List<String> options;
  private final @Nullable Path agent;
  private final @Nullable URI zipkin;
  private volatile @Nullable Process process;
  private volatile boolean wasKilled;

  private ApplicationJvm(
      String label, List<String> options, @Nullable Path agent, @Nullable URI zipkin) {
    this.agent = agent;
    this.label = label;
    this.options = options;
    this.zipkin = zipkin;
  }

  static ApplicationJvm withoutAgent() {
    return new ApplicationJvm("The run without Holdfire", List.of(), null, null);
  }

  static ApplicationJvm withAgent(Path agent, String arguments, @Nullable URI zipkin) {
    String option = "-javaagent:" + agent + (arguments.isEmpty() ? "" : "=" + arguments);
    return new ApplicationJvm("The run with Holdfire", List.of(option), agent, zipkin);
  }

  /** What the application wrote down, and what its JVM printed. */
  record Output(Properties transcript, String log) {}

  /** Plays each story that crashes until it is killed, and then all of them on the same ledger. */
  Output run(List<Story> stories, URI service, URI collector)
      throws IOException, InterruptedException, RunFailedException {
    Path folder = Files.createTempDirectory("holdfire-demo");
    try {
      for (Story story : stories) {
        if (story.crashes()) {
          play(List.of(story), service, collector, folder);
        }
      }
      play(stories, service, collector, folder);
      return new Output(load(folder.resolve(TRANSCRIPT)), read(folder.resolve(LOG)));
    } finally {
      delete(folder);
    }
  }

  /** As {@code kill -9} does, so that nothing in the application gets to tidy up. */
  void kill() {
    wasKilled = true;
    Objects.requireNonNull(process).destroyForcibly().onExit().join();
  }

  boolean hasAgent() {
    return agent != null;
  }

  /** Runs {@code java -jar holdfire-agent.jar ledger} on the application, and gives its output. */
  String runLedgerCommand(List<String> arguments) throws IOException {
    List<String> command = java();
    command.addAll(List.of("-jar", String.valueOf(agent), "ledger"));
    command.addAll(List.of("--pid", Long.toString(Objects.requireNonNull(process).pid())));
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.matches(INHERITED_SETTINGS));
    return new String(builder.start().getInputStream().readAllBytes(), UTF_8);
  }

  private static List<String> java() {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    // A JVM that lives for seconds starts sooner with these options.
    return new ArrayList<>(List.of(java, "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
  }

  private void play(List<Story> stories, URI service, URI collector, Path folder)
      throws IOException, InterruptedException, RunFailedException {
    ProcessBuilder builder = new ProcessBuilder(command(stories, service, folder));
    Map<String, String> environment = builder.environment();
    // The user's own settings must not change the demo, nor send its spans anywhere else.
    environment.keySet().removeIf(name -> name.matches(INHERITED_SETTINGS));
    environment.put("HOLDFIRE_LEDGER", "sqlite:" + folder.resolve("ledger.db"));
    environment.put("OTEL_SERVICE_NAME", "holdfire-demo");
    environment.put("OTEL_EXPORTER_OTLP_ENDPOINT", collector.toString());
    if (zipkin != null) {
      environment.put("OTEL_TRACES_EXPORTER", "otlp,zipkin");
      environment.put("OTEL_EXPORTER_ZIPKIN_ENDPOINT", zipkin.toString());
    }
    Path logFile = folder.resolve(LOG);
    builder.redirectErrorStream(true).redirectOutput(Redirect.appendTo(logFile.toFile()));
    wasKilled = false;
    Process started = builder.start();
    process = started;
    awaitEnd(started, logFile);
  }

  private List<String> command(List<Story> stories, URI service, Path folder) {
    List<String> command = java();
    command.add("-Dholdfire.tool.createTicket.show=subject");
    // SQLite unpacks its native library there, and a JVM that is killed leaves it behind.
    command.add("-Djava.io.tmpdir=" + folder);
    command.addAll(options);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Player.class.getName()));
    command.addAll(List.of(service.toString(), folder.resolve(TRANSCRIPT).toString()));
    stories.forEach(story -> command.add(story.id()));
    return command;
  }

  private void awaitEnd(Process started, Path logFile)
      throws IOException, InterruptedException, RunFailedException {
    try {
      if (!started.waitFor(TIMEOUT_SECONDS, SECONDS)) {
        throw new RunFailedException(label + " took over " + TIMEOUT_SECONDS + " s", read(logFile));
      }
      if (started.exitValue() != 0 && !wasKilled) {
        throw new RunFailedException(label + " exited with " + started.exitValue(), read(logFile));
      }
    } finally {
      started.destroyForcibly().waitFor();
    }
  }

  private static void delete(Path folder) throws IOException {
    try (Stream<Path> tree = Files.walk(folder)) {
      for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }

  private static Properties load(Path file) throws IOException {
    Properties properties = new Properties();
    try (Reader reader = Files.newBufferedReader(file)) {
      properties.load(reader);
    }
    return properties;
  }

  private static String read(Path logFile) throws IOException {
    // Unlike Files.readString, this survives a log in another encoding.
    return new String(Files.readAllBytes(logFile), UTF_8);
  }
}
