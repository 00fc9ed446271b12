package dev.holdfire.it.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A server that is started once in the build's JVM. Forks outlive test classes and so cannot be
 * told its address as they start: they find it in a file.
 */
public record SharedServer(AutoCloseable server, String address) {
  public static void startOnce(
      ExtensionContext context, String name, Callable<SharedServer> start) {
    context
        .getRoot()
        .getStore(ExtensionContext.Namespace.create(SharedServer.class))
        .getOrComputeIfAbsent(name, unused -> publish(name, start));
  }

  private static AutoCloseable publish(String name, Callable<SharedServer> start) {
    try {
      SharedServer running = start.call();
      Path file = Files.writeString(file(name, ProcessHandle.current()), running.address);
      return () -> {
        Files.delete(file);
        running.server.close();
      };
    } catch (Exception e) {
      throw new IllegalStateException("The " + name + " did not start", e);
    }
  }

  public static String addressOf(String name) {
    Path own = file(name, ProcessHandle.current());
    try {
      return Files.readString(
          Files.exists(own) ? own : file(name, ProcessHandle.current().parent().orElseThrow()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path file(String name, ProcessHandle build) {
    return Path.of("target", name + "-" + build.pid() + ".address");
  }
}
