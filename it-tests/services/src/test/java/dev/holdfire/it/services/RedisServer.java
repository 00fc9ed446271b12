package dev.holdfire.it.services;

import dev.holdfire.it.harness.Ports;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A {@code redis-server} from the PATH, on the loopback interface, that keeps nothing. */
final class RedisServer implements AutoCloseable {
  private final Path directory = Files.createTempDirectory("holdfire-redis");
  private final int port = Ports.reserve();
  private final Process process;

  RedisServer(String... options) throws IOException {
    List<String> command = new ArrayList<>(List.of("redis-server", "--bind", "127.0.0.1"));
    command.addAll(List.of("--port", "" + port, "--save", "", "--dir", directory.toString()));
    command.addAll(List.of(options));
    process = new ProcessBuilder(command).redirectErrorStream(true).start();
    BufferedReader output = process.inputReader();
    StringBuilder log = new StringBuilder();
    while (log.indexOf("Ready to accept connections") < 0) {
      String line = output.readLine();
      if (line == null) {
        throw new IOException("Redis did not start:\n" + log);
      }
      log.append(line).append('\n');
    }
  }

  static boolean isInstalled() {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
        .anyMatch(folder -> Files.isExecutable(Path.of(folder, "redis-server")));
  }

  int port() {
    return port;
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    Files.delete(directory);
  }
}
