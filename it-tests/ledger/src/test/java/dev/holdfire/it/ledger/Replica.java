package dev.holdfire.it.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Waits;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A running {@link ShopApp}, which a test drives, pauses and kills. */
final class Replica {
  private static final int ANSWER_SECONDS = 90;
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(50);

  private final Process process;
  private final PrintWriter commands;
  private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();
  private final List<String> log = new CopyOnWriteArrayList<>();

  Replica(Process process) {
    this.process = process;
    this.commands = new PrintWriter(process.outputWriter(UTF_8), true);
    drain(process.inputReader(UTF_8), answers::add);
    drain(process.errorReader(UTF_8), log::add);
  }

  /** Waits for a condition that is dear to ask, without hammering. */
  static void until(BooleanSupplier condition) {
    Waits.until(
        () -> {
          LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
          return condition.getAsBoolean();
        });
  }

  String ask(String command) {
    tell(command);
    return answer();
  }

  /** Asks again for as long as the answer contains a text, and gives the first that does not. */
  String askWhile(String command, String text) {
    String[] last = new String[1];
    until(
        () -> {
          last[0] = ask(command);
          return !last[0].contains(text);
        });
    return last[0];
  }

  /** Makes a call whose body waits until it is told "go". */
  void hold(String command) {
    assertThat(ask(command)).isEqualTo(ShopApp.HOLDING);
  }

  void tell(String command) {
    commands.println(command);
  }

  String answer() {
    try {
      String answer = answers.poll(ANSWER_SECONDS, SECONDS);
      assertThat(answer).as(this::log).isNotNull();
      return answer;
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  String log() {
    return String.join("\n", log);
  }

  void awaitLog(String text) {
    until(() -> log().contains(text));
  }

  long pid() {
    return process.pid();
  }

  /** As kill -9. */
  void kill() {
    process.destroyForcibly().onExit().join();
  }

  /** As a deployment stops it. */
  void stop() {
    signal("TERM");
    awaitExit();
  }

  void awaitExit() {
    process.onExit().join();
  }

  void signal(String name) {
    run("sh", "-c", "kill -" + name + " " + pid());
  }

  /** No file of this process can be written past that size, as on a full disk. */
  void limitFileSize(String bytes) {
    run("prlimit", "--pid", Long.toString(pid()), "--fsize=" + bytes + ":");
  }

  private static void run(String... command) {
    try {
      assertThat(new ProcessBuilder(command).start().onExit().join().exitValue()).isZero();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void drain(BufferedReader lines, Consumer<String> sink) {
    Runnable copy =
        () -> {
          try {
            lines.lines().forEach(sink);
          } catch (UncheckedIOException killed) {
            // Killing a process closes its streams.
          }
        };
    Thread thread = new Thread(copy);
    thread.setDaemon(true);
    thread.start();
  }
}
