package dev.holdfire.agent.cli;

import dev.holdfire.agent.boot.AttachFile;
import dev.holdfire.agent.boot.AttachFile.Note;
import dev.holdfire.agent.boot.AttachFile.Stage;
import dev.holdfire.agent.config.AgentArguments;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.log.Log;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import net.bytebuddy.agent.ByteBuddyAgent;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
    name = "attach",
    description = "Guards a running JVM, the classes that it has loaded included.",
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {
      "0:The agent is running there, now or from before.",
      "1:The process could not be attached to.",
      "2:A setting is bad. The process is left as it was."
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class AttachCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @ParentCommand private HoldfireCommand root;

  @Parameters(index = "0", paramLabel = "<pid>", description = "The process id of the JVM.")
  private long pid;

  @Parameters(
      index = "1..*",
      paramLabel = "<key=value>",
      description =
          "Settings, as in the agent's arguments: mode=observe,config=holdfire.properties")
  private List<String> settings = new ArrayList<>();

  @Mixin private SettingsOptions options;

  @Override
  public Integer call() {
    String arguments = arguments();
    // Here first, so that a mistake does not so much as reach the target.
    Settings.read(arguments, new Properties(), Map.of());
    Note answer = ask(TargetJvm.toAttachTo(pid), arguments);
    String line =
        switch (answer.stage()) {
          case ATTACHED -> "Attached to process " + pid + ": " + answer.text();
          case ALREADY_RUNNING ->
              "Holdfire is already running in process " + pid + ", and keeps its settings.";
          case BAD_SETTING ->
              throw new CommandFailure(
                  CommandFailure.BAD_INPUT,
                  "Process " + pid + " was left as it was. " + answer.text());
          case FAILED, ASKED -> throw failure("the agent did not start; see its standard error");
        };
    spec.commandLine().getOut().println(Log.oneLine(line, HoldfireCommand.MAX_LINE));
    return 0;
  }

  /** With this command's own -Dholdfire.* first, so that its arguments win. */
  private String arguments() {
    List<String> all = new ArrayList<>();
    for (String key : new TreeSet<>(System.getProperties().stringPropertyNames())) {
      if (key.toLowerCase(Locale.ROOT).startsWith("holdfire.")) {
        all.add(key + "=" + System.getProperty(key));
      }
    }
    all.addAll(options.arguments());
    all.addAll(settings);
    if (System.getenv().keySet().stream().anyMatch(name -> name.startsWith("HOLDFIRE_"))) {
      Log.warnOnce("The target reads its own HOLDFIRE_* variables, not those of this command.");
    }
    return AgentArguments.withAbsolutePaths(all);
  }

  private Note ask(TargetJvm target, String arguments) {
    target.checkThatItSees(root.agentJar.toPath());
    try {
      Path path = target.createTempFile();
      // It may hold a password, and a slow attach may be interrupted.
      path.toFile().deleteOnExit();
      try {
        AttachFile file = new AttachFile(path.toFile());
        file.write(new Note(Stage.ASKED, arguments));
        ByteBuddyAgent.attach(
            root.agentJar, Long.toString(pid), AttachFile.MARK + target.pathOf(path));
        return file.read();
      } finally {
        Files.deleteIfExists(path);
      }
    } catch (IOException | IllegalStateException fault) {
      throw failure(reason(fault));
    }
  }

  private static String reason(Throwable fault) {
    if (fault.getCause() != null) {
      return reason(fault.getCause());
    }
    if (ModuleLayer.boot().findModule("jdk.attach").isEmpty()) {
      return "this Java lacks the module jdk.attach; run the command with a JDK";
    }
    return fault.getMessage() == null ? fault.toString() : fault.getMessage().strip();
  }

  private CommandFailure failure(String reason) {
    return new CommandFailure(
        CommandFailure.FAILED, "Cannot attach to process " + pid + ": " + reason);
  }
}
