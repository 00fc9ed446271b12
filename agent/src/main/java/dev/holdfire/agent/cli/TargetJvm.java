package dev.holdfire.agent.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A process that is safe to attach to. The JDK begins an attach by sending SIGQUIT, which ends any
 * process that does not expect it, so this is checked first.
 */
final class TargetJvm {
  private static final long SIGQUIT = 1 << 2;

  private final ProcessHandle process;

  /** Where Linux describes it. */
  private final Path proc;

  private TargetJvm(ProcessHandle process) {
    this.process = process;
    this.proc = Path.of("/proc", Long.toString(process.pid()));
  }

  static TargetJvm of(long pid) {
    Optional<ProcessHandle> process = pid > 0 ? ProcessHandle.of(pid) : Optional.empty();
    TargetJvm target =
        new TargetJvm(
            process.orElseThrow(
                () -> refusal("No process has the id " + pid + ". jcmd -l lists the JVMs.")));
    if (Files.isDirectory(target.proc)) {
      target.checkOnLinux();
    } else {
      target.checkByName();
    }
    return target;
  }

  /** A new private file in the folder that the target knows as its temporary one. */
  Path createTempFile() throws IOException {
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

  private void checkOnLinux() {
    try (Stream<String> mapped = Files.lines(proc.resolve("maps"), ISO_8859_1)) {
      if (mapped.noneMatch(line -> line.contains("/libjvm.so"))) {
        throw notJava();
      }
      List<String> status = Files.readAllLines(proc.resolve("status"), ISO_8859_1);
      if (!field(status, "Tgid").orElse("").equals(Long.toString(process.pid()))) {
        throw refusal(process.pid() + " is a thread, not a process. jcmd -l lists the JVMs.");
      }
      long caught = Long.parseUnsignedLong(field(status, "SigCgt").orElse("4"), 16);
      if ((caught & SIGQUIT) == 0 && !isListening(status)) {
        throw refusal("Process " + process.pid() + " does not take an attach yet. Try again.");
      }
    } catch (IOException e) {
      throw refusal("Process " + process.pid() + " cannot be inspected. Run this as its user.");
    }
  }

  /** A JVM under -Xrs catches no signal, and listens from its start instead. */
  private boolean isListening(List<String> status) {
    String ownPid = field(status, "NSpid").orElse("" + process.pid()).replaceFirst(".*\\s", "");
    return Files.exists(root().resolve("tmp/.java_pid" + ownPid));
  }

  private void checkByName() {
    String command = process.info().command().orElse("").toLowerCase(Locale.ROOT);
    // Windows attaches without a signal, and wraps services in programs of any name.
    if (!command.endsWith("/java") && !System.getProperty("os.name").startsWith("Windows")) {
      throw notJava();
    }
  }

  private static Optional<String> field(List<String> status, String name) {
    return status.stream()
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
