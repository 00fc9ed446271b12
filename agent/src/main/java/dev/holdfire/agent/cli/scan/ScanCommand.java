package dev.holdfire.agent.cli.scan;

import dev.holdfire.agent.boot.Link;
import dev.holdfire.agent.cli.CommandFailure;
import dev.holdfire.agent.cli.SettingsOptions;
import dev.holdfire.agent.config.AgentArguments;
import dev.holdfire.agent.config.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "scan",
    description =
        "Lists the tools, retry libraries and clients in jars and folders, and runs none.",
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {
      "0:The scan is complete.",
      "1:It found what --fail-on names.",
      "2:An argument, a setting or a file is bad."
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ScanCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      arity = "1..*",
      paramLabel = "<jar or folder>",
      description = "Jars, wars, Spring Boot jars, folders or class files.")
  private List<String> paths = new ArrayList<>();

  @Option(names = "--json", description = "Print JSON instead of tables.")
  private boolean json;

  @Option(
      names = "--fail-on",
      split = ",",
      paramLabel = "<finding>",
      description = {
        "Exit with 1 on: unclassified (a @Tool method), unprotected (a tool or library), unmatched"
            + " (a rule or tool setting)."
      })
  private Set<Failure> failOn = EnumSet.noneOf(Failure.class);

  @Mixin private SettingsOptions given;

  enum Failure {
    UNCLASSIFIED,
    UNPROTECTED,
    UNMATCHED
  }

  @Override
  public Integer call() throws IOException, IllegalAccessException {
    String arguments = AgentArguments.withAbsolutePaths(given.arguments());
    Settings settings = Settings.read(arguments, System.getProperties(), System.getenv());
    // Hooks are tried by weaving them, and woven code names the link class.
    Link.define();
    Findings findings;
    try (Inputs inputs = new Inputs()) {
      paths.forEach(path -> inputs.add(toPath(path)));
      findings = Findings.of(inputs, settings);
    }
    // A build that scans the wrong folder must not pass.
    if (findings.classes() == 0 && findings.unreadable().isEmpty()) {
      throw new CommandFailure(
          CommandFailure.BAD_INPUT,
          "There are no class files in " + String.join(", ", paths) + ".");
    }
    PrintWriter out = spec.commandLine().getOut();
    if (json) {
      JsonReport.print(findings, out);
    } else {
      new TextReport(out).print(findings);
    }
    out.flush();
    judge(findings);
    return 0;
  }

  private void judge(Findings findings) {
    if (!findings.unreadable().isEmpty()) {
      throw new CommandFailure(
          CommandFailure.BAD_INPUT,
          "The scan is incomplete: " + String.join(" ", findings.unreadable()));
    }
    List<String> found =
        failOn.stream()
            .filter(failure -> count(failure, findings) > 0)
            .map(failure -> count(failure, findings) + " " + Findings.word(failure))
            .toList();
    if (!found.isEmpty()) {
      throw new CommandFailure(CommandFailure.FAILED, "Found " + String.join(", ", found) + ".");
    }
  }

  private static long count(Failure failure, Findings findings) {
    return switch (failure) {
      case UNCLASSIFIED -> findings.unclassified().size();
      case UNPROTECTED ->
          findings.tools().keySet().stream().filter(tool -> tool.obstacle() != null).count()
              + findings.libraries().stream().filter(library -> library.obstacle() != null).count();
      case UNMATCHED -> findings.unmatched().size();
    };
  }

  private static Path toPath(String path) {
    try {
      return Path.of(path);
    } catch (InvalidPathException e) {
      throw new CommandFailure(
          CommandFailure.BAD_INPUT, path + " is no path: " + e.getReason() + ".");
    }
  }
}
