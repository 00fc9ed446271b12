package dev.holdfire.agent.operator;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/**
 * The file by which the command line reaches a running process.
 *
 * <p>The command writes its request to a private file, and links that to a name which the process
 * looks for once a second. The process opens the file and removes the name, which takes the request
 * and frees the name for the next. It appends its answer, which the command reads from the file
 * that it still has open. Neither a signal nor an attach is needed, so a JRE will do, and the JVM
 * has nothing to warn of.
 */
public final class Mailbox {
  /** The first line of a request. */
  static final String GREETING = "holdfire ledger 1";

  /** For how long a command waits for its request to be taken. */
  static final Duration PATIENCE = Duration.ofSeconds(20);

  private Mailbox() {}

  /**
   * The name that a process looks for. Containers that share a folder may have equal process ids,
   * so the namespace of those is part of it.
   *
   * @param proc where Linux describes the process; it need not exist
   * @param ownPid the id by which the process knows itself
   */
  public static String nameFor(Path proc, String ownPid) throws IOException {
    Path namespace = proc.resolve("ns/pid");
    String number =
        Files.isSymbolicLink(namespace) ? Files.readSymbolicLink(namespace).toString() : "";
    return ".holdfire_" + ownPid + "_" + number.replaceAll("\\D", "");
  }

  /** On Linux it is in /tmp whatever java.io.tmpdir says, which the command cannot know. */
  static Path ofThisProcess() throws IOException {
    Path proc = Path.of("/proc/self");
    Path folder = Path.of(Files.isDirectory(proc) ? "/tmp" : System.getProperty("java.io.tmpdir"));
    return folder.resolve(nameFor(proc, Long.toString(ProcessHandle.current().pid())));
  }
}
