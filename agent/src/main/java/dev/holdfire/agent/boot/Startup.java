package dev.holdfire.agent.boot;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.config.SettingsException;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.log.Log;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.invoke.MethodHandles;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The first code in the agent's own loader. It runs before the link class exists. */
public final class Startup {
  private static final int BAD_SETTING = 2;
  private static final String LINK = "java.lang.HoldfireLink";

  private Startup() {}

  public static void premain(String arguments, Instrumentation instrumentation, String version)
      throws IOException, IllegalAccessException, UnmodifiableClassException {
    Settings settings;
    try {
      settings = Settings.read(arguments, System.getProperties(), System.getenv());
    } catch (SettingsException bad) {
      Log.error(String.valueOf(bad.getMessage()));
      System.exit(BAD_SETTING);
      return;
    }
    if (isRunning()) {
      Log.warnOnce("The agent is listed twice. The first, with its settings, stays in charge.");
      return;
    }
    if (settings.mode() != Settings.Mode.OFF) {
      Classes.openPackagesWith(type -> openToAgent(instrumentation, type));
      defineLink(instrumentation);
      Wiring.install(settings, instrumentation);
    }
    String mode = settings.mode().name().toLowerCase(Locale.ROOT);
    Log.info("Holdfire " + version + " started: mode=" + mode + ", ledger=" + settings.ledger());
  }

  private static boolean isRunning() {
    return Class.forName(Object.class.getModule(), LINK) != null;
  }

  /** Needs neither Unsafe nor the bootstrap class path, each of which makes the JVM warn. */
  private static void defineLink(Instrumentation instrumentation)
      throws IOException, IllegalAccessException {
    openToAgent(instrumentation, Object.class);
    String file = LINK.replace('.', '/') + ".class";
    try (InputStream in = Startup.class.getClassLoader().getResourceAsStream(file)) {
      MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup())
          .defineClass(Objects.requireNonNull(in, file).readAllBytes());
    }
  }

  private static void openToAgent(Instrumentation instrumentation, Class<?> type) {
    Map<String, Set<Module>> opens =
        Map.of(type.getPackageName(), Set.of(Startup.class.getModule()));
    instrumentation.redefineModule(type.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
  }
}
