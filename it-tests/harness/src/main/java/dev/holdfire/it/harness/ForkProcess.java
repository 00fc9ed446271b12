package dev.holdfire.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;

/** The build's side of a running {@link Fork}. */
final class ForkProcess implements AutoCloseable {
  private final Path err = Files.createTempFile("holdfire-fork", ".err");
  private final Process process;
  private final Writer requests;
  private final BufferedReader answers;

  ForkProcess(Jvm jvm) throws IOException {
    process =
        jvm.options("-Dit.err=" + err)
            .main(Fork.class)
            .builder()
            .redirectError(err.toFile())
            .start();
    requests = process.outputWriter(UTF_8);
    answers = process.inputReader(UTF_8);
  }

  synchronized void run(Class<?> type, Method test, String where)
      throws IOException, InterruptedException {
    long logStart = Files.size(err);
    requests.write(type.getName() + " " + test.getName() + "\n");
    requests.flush();
    CompletableFuture<Void> watchdog =
        CompletableFuture.runAsync(
            process::destroyForcibly,
            CompletableFuture.delayedExecutor(Jvm.TIMEOUT_SECONDS, SECONDS));
    String answer = answers.readLine();
    watchdog.cancel(false);
    if (Fork.PASSED.equals(answer)) {
      return;
    }
    String failure;
    if (answer != null && answer.startsWith(Fork.FAILED)) {
      failure =
          new String(Base64.getDecoder().decode(answer.substring(Fork.FAILED.length())), UTF_8);
    } else {
      process.destroyForcibly().waitFor();
      failure = answer == null ? "The fork hung or died." : "Standard output got: " + answer;
    }
    throw new AssertionError(
        where + ": " + failure + "\nStandard error:\n" + Fork.read(err, logStart));
  }

  boolean isAlive() {
    return process.isAlive();
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly();
    Files.delete(err);
  }
}
