package dev.holdfire.agent.gateway.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfire.agent.gateway.wire.Threads;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A server's process and those that it has started, none of which may outlive the gateway. */
final class ProcessTree {
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(5);
  private static final Duration TO_OBEY = Duration.ofSeconds(1);

  /**
   * A gateway that is killed runs no more code. Its end closes this script's input, and the script
   * then ends the processes on the last line that it has read.
   */
  private static final String WATCHDOG =
      "trap '' HUP INT TERM; while read -r line; do ids=$line; done;"
          + " [ -z \"$ids\" ] || { kill $ids; sleep 1; kill -9 $ids; }";

  /**
   * An orphan is nobody's descendant, so each process is remembered from when it was seen. The root
   * comes first, since a launcher that outlives its child would exit with an error of its own.
   */
  private final Set<ProcessHandle> known = new LinkedHashSet<>();

  private final OutputStream watchdog;
  private Runnable stopLooking = () -> {};

  ProcessTree(ProcessHandle root) {
    known.add(root);
    this.watchdog = startWatchdog();
    tellWatchdog();
    lookLater();
  }

  /** Notes the processes that have been started since the last look. */
  synchronized void look() {
    known.removeIf(process -> !process.isAlive());
    List<ProcessHandle> roots =
        known.stream()
            .filter(process -> process.parent().filter(known::contains).isEmpty())
            .toList();
    roots.forEach(root -> root.descendants().forEach(known::add));
    tellWatchdog();
  }

  /** Asks them all to end, and kills those that have not after a second. */
  synchronized void end() {
    stopLooking.run();
    look();
    known.forEach(ProcessHandle::destroy);
    awaitEnd();
    look();
    known.forEach(ProcessHandle::destroyForcibly);
    awaitEnd();
    known.clear();
    tellWatchdog();
    try {
      watchdog.close();
    } catch (IOException alreadyGone) {
      // It has nothing left to watch.
    }
  }

  /** The JDK looks only every 300 ms for the end of a process that is not its own child. */
  private void awaitEnd() {
    Threads.awaitUntil(() -> known.stream().noneMatch(ProcessTree::isRunning), TO_OBEY);
  }

  /** An orphan that has ended counts as alive until it is reaped, but has no command by then. */
  private static boolean isRunning(ProcessHandle process) {
    return process.isAlive() && process.info().command().isPresent();
  }

  private synchronized void lookLater() {
    if (!known.isEmpty()) {
      stopLooking =
          Threads.after(
              BETWEEN_LOOKS,
              () -> {
                look();
                lookLater();
              });
    }
  }

  private void tellWatchdog() {
    String ids = known.stream().map(process -> "" + process.pid()).collect(Collectors.joining(" "));
    try {
      watchdog.write((ids + "\n").getBytes(UTF_8));
      watchdog.flush();
    } catch (IOException gone) {
      // Without it, only an orderly exit ends the server.
    }
  }

  private static OutputStream startWatchdog() {
    try {
      return new ProcessBuilder("/bin/sh", "-c", WATCHDOG, "holdfire-watchdog")
          .redirectOutput(ProcessBuilder.Redirect.DISCARD)
          .redirectError(ProcessBuilder.Redirect.DISCARD)
          .start()
          .getOutputStream();
    } catch (IOException noShell) {
      return OutputStream.nullOutputStream();
    }
  }
}
