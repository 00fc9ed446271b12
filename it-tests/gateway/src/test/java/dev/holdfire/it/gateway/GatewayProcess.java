package dev.holdfire.it.gateway;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.Waits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The packaged gateway, with a folder as its home and working folder. */
final class GatewayProcess implements AutoCloseable {
  private static final Pattern LISTENING = Pattern.compile("Listening on (\\S+)\\s");

  final Process process;
  final Pipe host;
  private final Path log;

  GatewayProcess(Jvm jvm, Path home, List<String> arguments) throws IOException {
    log = Files.createTempFile(home, "gateway", ".log");
    process = command(jvm, home, arguments).redirectError(log.toFile()).start();
    host = new Pipe(process.getInputStream(), process.getOutputStream());
  }

  static ProcessBuilder command(Jvm jvm, Path home, List<String> arguments) {
    return jvm.env("XDG_STATE_HOME", home.toString())
        .options("-jar", Jvm.AGENT.toString(), "mcp")
        .options(arguments.toArray(String[]::new))
        .builder()
        .directory(home.toFile());
  }

  String log() {
    try {
      return Files.readString(log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits until it listens. */
  URI endpoint() {
    Waits.until(() -> LISTENING.matcher(log()).find());
    return URI.create(LISTENING.matcher(log()).results().findFirst().orElseThrow().group(1));
  }

  int exitCode() throws InterruptedException {
    assertThat(process.waitFor(60, SECONDS)).as(log()).isTrue();
    return process.exitValue();
  }

  /** Sends it the signal with which a host ends it, and waits. */
  @Override
  public void close() {
    process.toHandle().destroy();
    process.onExit().orTimeout(60, SECONDS).join();
  }
}
