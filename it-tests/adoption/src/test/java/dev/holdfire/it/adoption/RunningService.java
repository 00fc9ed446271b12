package dev.holdfire.it.adoption;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfire.it.harness.Jdk;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A {@link Service} in a JVM of its own, which has answered once and so has loaded its classes. */
final class RunningService implements AutoCloseable {
  private final Process process;
  private final BufferedReader answers;
  private final Path errors = Files.createTempFile("holdfire", ".err");

  RunningService(Jdk jdk, String... options) throws IOException {
    List<String> command = new ArrayList<>(List.of(jdk.home().resolve("bin/java").toString()));
    command.addAll(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of(options));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Service.class.getName()));
    ProcessBuilder builder = new ProcessBuilder(command).redirectError(errors.toFile());
    builder.environment().clear();
    process = builder.directory(errors.getParent().toFile()).start();
    answers = process.inputReader(UTF_8);
    report();
  }

  long pid() {
    return process.pid();
  }

  String report() throws IOException {
    process.getOutputStream().write('\n');
    process.getOutputStream().flush();
    String answer = answers.readLine();
    if (answer == null) {
      throw new AssertionError("The service has ended:\n" + err());
    }
    return answer;
  }

  String err() throws IOException {
    return Files.readString(errors);
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    Files.delete(errors);
  }
}
