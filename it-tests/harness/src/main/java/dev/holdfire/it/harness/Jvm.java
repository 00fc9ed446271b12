package dev.holdfire.it.harness;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs one JVM to its end, for tests of start-up, packaging, output and exit. */
public final class Jvm {
  /** The packaged agent. */
  public static final Path AGENT = Path.of(System.getProperty("it.agent")).normalize();

  /** The packaged annotations. */
  public static final Path ANNOTATIONS = Path.of(System.getProperty("it.annotations")).normalize();

  static final int TIMEOUT_SECONDS = 180;

  private final List<String> command = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();

  private Jvm(Jdk jdk) {
    command.add(jdk.home().resolve("bin/java").toString());
    command.add("-XX:+UseSerialGC");
    command.add("-XX:TieredStopAtLevel=1");
  }

  public static Jvm on(Jdk jdk) {
    return new Jvm(jdk);
  }

  public Jvm withAgent() {
    return withAgent("");
  }

  public Jvm withAgent(String arguments) {
    return options("-javaagent:" + AGENT + (arguments.isEmpty() ? "" : "=" + arguments));
  }

  public Jvm options(String... options) {
    command.addAll(List.of(options));
    return this;
  }

  public Jvm env(String name, String value) {
    environment.put(name, value);
    return this;
  }

  /** Starts the JVM through a program that sets something up and then becomes it. */
  public Jvm through(String... program) {
    command.addAll(0, List.of(program));
    return this;
  }

  /** Starts a main class of the tests, for a test that talks to it and ends it. */
  public Process start(Class<?> main, String... arguments) throws IOException {
    return main(main).options(arguments).builder().start();
  }

  /** Runs a main class of the tests, on their class path. */
  public Result run(Class<?> main, String... arguments) throws IOException, InterruptedException {
    return main(main).launch(arguments);
  }

  /** Runs whatever the arguments name, such as {@code -jar app.jar}. */
  public Result launch(String... arguments) throws IOException, InterruptedException {
    Path out = Files.createTempFile("holdfire", ".out");
    Path err = Files.createTempFile("holdfire", ".err");
    Process process =
        options(arguments)
            .builder()
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
    try {
      if (!process.waitFor(TIMEOUT_SECONDS, SECONDS)) {
        throw new AssertionError("The JVM did not exit:\n" + Files.readString(err));
      }
      return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
    } finally {
      process.destroyForcibly();
      Files.delete(out);
      Files.delete(err);
    }
  }

  Jvm main(Class<?> main) {
    return options("-cp", System.getProperty("java.class.path"), main.getName());
  }

  /** For a test that sets up the process further, and starts it. */
  public ProcessBuilder builder() {
    ProcessBuilder builder = new ProcessBuilder(command);
    // The developer's own settings must not change a test, nor receive its spans.
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.matches("OTEL_.*|HOLDFIRE_.*|.*JAVA_.*OPTIONS"));
    builder.environment().putAll(environment);
    return builder;
  }

  /** What a JVM left behind. */
  public record Result(int exitCode, String out, String err) {
    /** Fails, showing the output, unless the exit code is 0. */
    public Result succeeded() {
      if (exitCode != 0) {
        throw new AssertionError("Exit code " + exitCode + "\n" + out + "\n" + err);
      }
      return this;
    }
  }
}
