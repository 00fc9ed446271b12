package dev.holdfire.demo.runner;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What a finished process left behind. */
record Command(int exitCode, String out, String err) {
  private static final int TIMEOUT_SECONDS = 180;

  static Command run(ProcessBuilder builder, Path scratch)
      throws IOException, InterruptedException {
    Path out = Files.createTempFile(scratch, "command", ".out");
    Path err = Files.createTempFile(scratch, "command", ".err");
    Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    try {
      if (!process.waitFor(TIMEOUT_SECONDS, SECONDS)) {
        throw new AssertionError("It did not exit:\n" + Files.readString(err));
      }
      return new Command(process.exitValue(), Files.readString(out), Files.readString(err));
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }

  Command exitedWith(int expected) {
    assertThat(exitCode).as("the exit code, after:%n%s%s", out, err).isEqualTo(expected);
    return this;
  }
}
