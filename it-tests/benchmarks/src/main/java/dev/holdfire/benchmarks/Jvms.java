package dev.holdfire.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The commands of the processes that are measured. */
final class Jvms {
  /** A heap that grows would add the system's page faults to whatever allocates. */
  static final List<String> FIXED_HEAP = List.of("-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch");

  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();
  private static final String WEB_APP = "it-tests/benchmarks/web-app/target/web-app.jar";

  private Jvms() {}

  static ProcessBuilder ofMain(List<String> options, Class<?> main, String... arguments) {
    List<String> classPath = List.of("-cp", System.getProperty("java.class.path"), main.getName());
    return command(List.of(FIXED_HEAP, options, classPath, List.of(arguments)));
  }

  static ProcessBuilder ofWebApp(List<String> options) {
    return command(List.of(options, List.of("-jar", WEB_APP)))
        .redirectError(ProcessBuilder.Redirect.DISCARD);
  }

  private static ProcessBuilder command(List<List<String>> parts) {
    List<String> command = new ArrayList<>(List.of(JAVA));
    parts.forEach(command::addAll);
    return new ProcessBuilder(command);
  }
}
