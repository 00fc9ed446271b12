package dev.holdfire.demo.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.holdfire.demo.story.Player;
import java.io.IOException;
import java.io.Reader;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** Forks the application. The two runs differ in the {@code -javaagent} option and nothing else. */
final class ApplicationJvm {
  private static final int TIMEOUT_SECONDS = 120;
  private static final String INHERITED_SETTINGS =
      "OTEL_.*|HOLDFIRE_.*|JAVA_TOOL_OPTIONS|JDK_JAVA_OPTIONS|_JAVA_OPTIONS";

  private final String label;
  private final List<String> options;

  private ApplicationJvm(String label, List<String> options) {
    this.label = label;
    this.options = options;
  }

  static ApplicationJvm withoutAgent() {
    return new ApplicationJvm("The run without Holdfire", List.of());
  }

  static ApplicationJvm withAgent(Path agent, String arguments) {
    String option = "-javaagent:" + agent + (arguments.isEmpty() ? "" : "=" + arguments);
    return new ApplicationJvm("The run with Holdfire", List.of(option));
  }

  /** What the application wrote down, and what its JVM printed. */
  record Output(Properties transcript, String log) {}

  Output run(URI service, URI collector)
      throws IOException, InterruptedException, RunFailedException {
    Path transcriptFile = Files.createTempFile("holdfire-demo", ".properties");
    Path logFile = Files.createTempFile("holdfire-demo", ".log");
    try {
      ProcessBuilder builder = new ProcessBuilder(command(service, transcriptFile));
      // The user's own settings must not change the demo, nor send its spans anywhere else.
      builder.environment().keySet().removeIf(name -> name.matches(INHERITED_SETTINGS));
      builder.environment().put("OTEL_EXPORTER_OTLP_ENDPOINT", collector.toString());
      builder.redirectErrorStream(true).redirectOutput(logFile.toFile());
      awaitSuccess(builder.start(), logFile);
      return new Output(load(transcriptFile), read(logFile));
    } finally {
      Files.delete(transcriptFile);
      Files.delete(logFile);
    }
  }

  private List<String> command(URI service, Path transcriptFile) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    // A JVM that lives for seconds starts sooner with these.
    command.addAll(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    command.addAll(options);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Player.class.getName()));
    command.addAll(List.of(service.toString(), transcriptFile.toString()));
    return command;
  }

  private void awaitSuccess(Process process, Path logFile)
      throws IOException, InterruptedException, RunFailedException {
    try {
      if (!process.waitFor(TIMEOUT_SECONDS, SECONDS)) {
        throw new RunFailedException(label + " took over " + TIMEOUT_SECONDS + " s", read(logFile));
      }
      if (process.exitValue() != 0) {
        throw new RunFailedException(label + " exited with " + process.exitValue(), read(logFile));
      }
    } finally {
      process.destroyForcibly().waitFor();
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
