package dev.holdfire.agent.boot;

import dev.holdfire.agent.boot.AttachFile.Note;
import dev.holdfire.agent.boot.AttachFile.Stage;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.config.SettingsException;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.weave.Weaver;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The first code in the agent's own loader. It runs before the link class exists. */
public final class Startup {
  private static final int BAD_SETTING = 2;

  private final Instrumentation instrumentation;
  private final String version;
  private final boolean isAttach;

  private Startup(Instrumentation instrumentation, String version, boolean isAttach) {
    this.instrumentation = instrumentation;
    this.version = version;
    this.isAttach = isAttach;
  }

  /** Before the application, which a bad setting keeps from starting. */
  public static void premain(String arguments, Instrumentation instrumentation, String version)
      throws Exception {
    Note outcome = new Startup(instrumentation, version, false).start(arguments);
    if (outcome.stage() == Stage.BAD_SETTING) {
      Log.error(outcome.text());
      System.exit(BAD_SETTING);
    } else if (outcome.stage() == Stage.ALREADY_RUNNING) {
      Log.warnOnce("The agent is listed twice. The first, with its settings, stays in charge.");
    }
  }

  /** In a running JVM, which nothing here may end. */
  public static void agentmain(String arguments, Instrumentation instrumentation, String version)
      throws Exception {
    Startup startup = new Startup(instrumentation, version, true);
    AttachFile file = AttachFile.namedBy(arguments);
    if (file != null) {
      startup.answer(file);
      return;
    }
    // Another tool has loaded the agent, and only a throw tells it of a failure.
    Note outcome = startup.start(arguments);
    if (outcome.stage() == Stage.BAD_SETTING) {
      Log.error(outcome.text());
      throw new IllegalArgumentException(outcome.text());
    } else if (outcome.stage() == Stage.ALREADY_RUNNING) {
      Log.warnOnce("The agent is running already, and keeps its settings.");
    }
  }

  private void answer(AttachFile file) throws IOException {
    String arguments = file.read().text();
    try {
      file.write(start(arguments));
    } catch (Exception | LinkageError fault) {
      Log.fault("The attach failed", fault);
      file.write(new Note(Stage.FAILED, fault.getClass().getName()));
    }
  }

  /** The lines of the start come before the application's own output, and before any error. */
  private Note start(String arguments) throws Exception {
    try {
      return readAndInstall(arguments);
    } finally {
      Log.flush();
    }
  }

  private Note readAndInstall(String arguments) throws Exception {
    Settings settings;
    try {
      settings = Settings.read(arguments, System.getProperties(), System.getenv());
    } catch (SettingsException bad) {
      return new Note(Stage.BAD_SETTING, String.valueOf(bad.getMessage()));
    }
    if (Link.isInUse()) {
      return new Note(Stage.ALREADY_RUNNING, "");
    }
    if (settings.mode() != Settings.Mode.OFF) {
      install(settings);
    } else if (settings.tools().setsMode(Settings.Mode.ENFORCE)) {
      Log.warnOnce(
          "mode=off also switches off tools whose own mode is enforce. To enforce only those, use"
              + " mode=observe.");
    }
    String mode = settings.mode().name().toLowerCase(Locale.ROOT);
    String summary = "mode=" + mode + ", ledger=" + settings.ledger();
    Log.info("Holdfire " + version + " started: " + summary);
    return new Note(Stage.ATTACHED, summary);
  }

  private void install(Settings settings) throws Exception {
    Classes.openPackagesWith(this::openToAgent);
    openToAgent(Object.class);
    Link.define();
    Weaver weaver = Wiring.install(settings, instrumentation);
    weaver.weaveLoadedTools(isAttach);
    UnmatchedReport.schedule(settings, instrumentation);
  }

  private void openToAgent(Class<?> type) {
    Map<String, Set<Module>> opens =
        Map.of(type.getPackageName(), Set.of(Startup.class.getModule()));
    instrumentation.redefineModule(type.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
  }
}
