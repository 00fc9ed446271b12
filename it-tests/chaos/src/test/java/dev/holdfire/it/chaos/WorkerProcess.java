package dev.holdfire.it.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfire.it.harness.Jvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** A running {@link Worker}, with the jobs that it has yet to report. */
final class WorkerProcess {
  final List<History> busyWith = new ArrayList<>();

  private final Process process;
  private final Path listing;
  private final PrintWriter deliveries;
  private final Queue<String> log = new ConcurrentLinkedQueue<>();

  record Event(WorkerProcess from, Report report) {}

  WorkerProcess(Jvm jvm, Service service, long seed, Consumer<Event> events) throws IOException {
    List<String> arguments = new ArrayList<>(List.of(Long.toString(seed)));
    arguments.addAll(service.addresses().words());
    process = jvm.start(Worker.class, arguments.toArray(String[]::new));
    listing = service.addresses().peers().resolve(Long.toString(process.pid()));
    deliveries = new PrintWriter(process.outputWriter(UTF_8), true);
    drain(process.inputReader(UTF_8), line -> events.accept(new Event(this, Report.parse(line))));
    drain(process.errorReader(UTF_8), log::add);
  }

  void deliver(History history) {
    boolean isOnlyOneSoFar = history.deliveredTo(this) == 1 && !history.job.isHedged();
    busyWith.add(history);
    deliveries.println(
        history.job.number() + " " + isOnlyOneSoFar + " " + history.job.isDelegated());
  }

  boolean isAlive() {
    return process.isAlive();
  }

  /** As kill -9. */
  void kill() {
    process.destroyForcibly().onExit().join();
    try {
      Files.deleteIfExists(listing);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String log() {
    return String.join("\n", log);
  }

  /** Whole lines only: a kill may cut the last one short. */
  private static void drain(BufferedReader text, Consumer<String> lines) {
    Runnable copy =
        () -> {
          StringBuilder line = new StringBuilder();
          try {
            for (int next = text.read(); next >= 0; next = text.read()) {
              if (next == '\n') {
                lines.accept(line.toString());
                line.setLength(0);
              } else {
                line.append((char) next);
              }
            }
          } catch (IOException killed) {
            // Killing a process closes its streams.
          }
        };
    Thread thread = new Thread(copy);
    thread.setDaemon(true);
    thread.start();
  }
}
