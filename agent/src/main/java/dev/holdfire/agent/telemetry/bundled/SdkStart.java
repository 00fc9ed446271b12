package dev.holdfire.agent.telemetry.bundled;

import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.telemetry.BundledLogger;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.regex.Pattern;

/**
 * Starts the bundled SDK without the settings that it cannot use. The specification says to warn of
 * such a setting and go on, but the SDK throws. So the SDK itself is asked about each setting in
 * turn, which needs no list of what it accepts.
 */
final class SdkStart {
  /** To ignore one of these could send data to the wrong server, so its exporter stays off. */
  private static final Pattern DESTINATION =
      Pattern.compile("otel\\.exporter\\..*\\.(endpoint|certificate|client\\.key)");

  private static final List<String> SIGNALS = List.of("traces", "metrics");

  private final Map<String, String> usable = new HashMap<>(ExportSettings.NO_EXPORTERS);

  private SdkStart() {}

  /** The settings are sorted, so that a sampler is tried before its argument. */
  static BundledSdk with(SortedMap<String, String> settings) {
    try {
      return new BundledSdk(settings);
    } catch (RuntimeException oneIsBad) {
      return new BundledSdk(new SdkStart().keepUsable(settings));
    }
  }

  private Map<String, String> keepUsable(SortedMap<String, String> settings) {
    usable.put(ExportSettings.PROTOCOL, ExportSettings.DEFAULT_PROTOCOL);
    settings.forEach(
        (key, value) -> {
          if (DESTINATION.matcher(key).matches()) {
            usable.put(key, value);
          }
        });
    for (String signal : SIGNALS) {
      String key = "otel." + signal + ".exporter";
      for (String exporter : settings.getOrDefault(key, "none").split(",", -1)) {
        String others = usable.getOrDefault(key, "none");
        keepIfUsable(
            key,
            others.equals("none") ? exporter : others + "," + exporter,
            "Holdfire sends no " + signal + " to the exporter '" + exporter + "'");
      }
    }
    settings.forEach(
        (key, value) -> {
          if (!ExportSettings.NO_EXPORTERS.containsKey(key) && !value.equals(usable.get(key))) {
            keepIfUsable(key, value, "Ignoring " + key.toUpperCase(Locale.ROOT).replace('.', '_'));
          }
        });
    return usable;
  }

  private void keepIfUsable(String key, String value, String consequence) {
    Map<String, String> tried = new HashMap<>(usable);
    tried.put(key, value);
    try {
      new BundledSdk(tried).close();
      usable.put(key, value);
    } catch (RuntimeException bad) {
      // The SDK wraps a failed check of an argument in an error that says nothing.
      boolean isWrapper = "Unexpected configuration error".equals(bad.getMessage());
      Throwable reason = isWrapper && bad.getCause() != null ? bad.getCause() : bad;
      Log.warnOnce(consequence + ": " + BundledLogger.withoutPasswords("" + reason.getMessage()));
    }
  }
}
