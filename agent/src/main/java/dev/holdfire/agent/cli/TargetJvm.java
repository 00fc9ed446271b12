package dev.holdfire.agent.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.holdfire.agent.operator.Mailbox;
import dev.holdfire.agent.operator.RemoteOperator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Another JVM, which may be in a container or, for root, another user's. */
public final class TargetJvm implements RemoteOperator.Target {
  private static final long SIGQUIT = 1 << 2;

  private final ProcessHandle process;

  /** Where Linux describes it. */
  private final Path proc;

  private interface Check {
    void on(TargetJvm target) throws IOException;
  }

  private TargetJvm(ProcessHandle process) {
    this.process = process;
    this.proc = Path.of("/proc", Long.toString(process.pid()));
  }

  /**
   * A process that is safe to attach to. The JDK begins an attach by sending SIGQUIT, which ends
   * any process that does not expect it, so this is checked first.
   */
  static TargetJvm toAttachTo(long pid) {
    return of(pid, TargetJvm::checkThatItTakesAttach);
  }

  /** A process in which Holdfire is running, as far as that can be seen from outside. */
  public static TargetJvm withLedger(long pid) {
    return of(pid, TargetJvm::checkThatItRunsHoldfire);
  }

  @Override
  public ProcessHandle process() {
    return process;
  }

  @Override
  public String mailboxName() throws IOException {
    return Mailbox.nameFor(proc, ownPid());
  }

  private static TargetJvm of(long pid, Check onLinux) {
    Optional<ProcessHandle> process = pid > 0 ? ProcessHandle.of(pid) : Optional.empty();
    TargetJvm target =
        new TargetJvm(
            process.orElseThrow(
                () -> refusal("No process has the id " + pid + ". jcmd -l lists the JVMs.")));
    if (Files.isDirectory(target.proc)) {
      target.checkOnLinux(onLinux);
    } else {
      target.checkByName();
    }
    return target;
  }

  /** A new private file in the folder that the target knows as its temporary one. */
  @Override
  public Path createTempFile() throws IOException {
    Path file =
        hasVisibleRoot()
            ? Files.createTempFile(root().resolve("tmp"), "holdfire", ".attach")
            : Files.createTempFile("holdfire", ".attach");
    // Root may attach to anybody's JVM.
    if (hasVisibleRoot() && !Files.getOwner(file).equals(Files.getOwner(proc))) {
      Files.setOwner(file, Files.getOwner(proc));
    }
    return file;
  }

  /** The path by which the target, which may be in a container, finds a temporary file. */
  String pathOf(Path tempFile) {
    return hasVisibleRoot() ? "/tmp/" + tempFile.getFileName() : tempFile.toString();
  }

  void checkThatItSees(Path agentJar) {
    if (hasVisibleRoot() && !Files.exists(Path.of(root() + agentJar.toString()))) {
      throw refusal(
          "Process %s cannot see %s. Run the command where it runs, such as in its container."
              .formatted(process.pid(), agentJar));
    }
  }

  private Path root() {
    return proc.resolve("root");
  }

  private boolean hasVisibleRoot() {
    return Files.isWritable(root().resolve("tmp"));
  }

  private void checkOnLinux(Check more) {
    try (Stream<String> mapped = Files.lines(proc.resolve("maps"), ISO_8859_1)) {
      if (mapped.noneMatch(line -> line.contains("/libjvm.so"))) {
        throw notJava();
      }
      if (!status("Tgid").orElse("").equals(Long.toString(process.pid()))) {
        throw refusal(process.pid() + " is a thread, not a process. jcmd -l lists the JVMs.");
      }
      more.on(this);
    } catch (IOException e) {
      throw refusal("Process " + process.pid() + " cannot be inspected. Run this as its user.");
    }
  }

  /** A JVM under -Xrs catches no signal, and listens from its start instead. */
  private void checkThatItTakesAttach() throws IOException {
    long caught = Long.parseUnsignedLong(status("SigCgt").orElse("4"), 16);
    if ((caught & SIGQUIT) == 0 && !Files.exists(root().resolve("tmp/.java_pid" + ownPid()))) {
      throw refusal("Process " + process.pid() + " does not take an attach yet. Try again.");
    }
  }

  private void checkThatItRunsHoldfire() throws IOException {
    try (Stream<Path> threads = Files.list(proc.resolve("task"))) {
      if (threads.noneMatch(TargetJvm::isOfHoldfire)) {
        throw refusal("Holdfire is not running in process " + process.pid() + ".");
      }
    }
    if (!hasVisibleRoot()) {
      throw refusal("Process " + process.pid() + " cannot be asked: its /tmp cannot be written.");
    }
  }

  /** The system keeps only the start of a thread's name. */
  private static boolean isOfHoldfire(Path thread) {
    try {
      return Files.readString(thread.resolve("comm"), ISO_8859_1).startsWith("holdfir");
    } catch (IOException ended) {
      return false;
    }
  }

  /** The id by which it knows itself, which differs in a container. */
  private String ownPid() throws IOException {
    Optional<String> ids = Files.isDirectory(proc) ? status("NSpid") : Optional.empty();
    return ids.orElse("" + process.pid()).replaceFirst(".*\\s", "");
  }

  private void checkByName() {
    String command = process.info().command().orElse("").toLowerCase(Locale.ROOT);
    // Windows attaches without a signal, and wraps services in programs of any name.
    if (!command.endsWith("/java") && !System.getProperty("os.name").startsWith("Windows")) {
      throw notJava();
    }
  }

  private Optional<String> status(String name) throws IOException {
    return Files.readAllLines(proc.resolve("status"), ISO_8859_1).stream()
        .filter(line -> line.startsWith(name + ":"))
        .map(line -> line.substring(name.length() + 1).strip())
        .findFirst();
  }

  private CommandFailure notJava() {
    return refusal("Process " + process.pid() + " is not a JVM. jcmd -l lists the JVMs.");
  }

  private static CommandFailure refusal(String message) {
    return new CommandFailure(CommandFailure.FAILED, message);
  }
}
