package dev.holdfire.agent.telemetry.bundled;

import dev.holdfire.agent.log.Log;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The exporters that the standard settings ask for. None is on by default. */
final class ExportSettings {
  static final String PROTOCOL = "otel.exporter.otlp.protocol";
  static final String DEFAULT_PROTOCOL = "http/protobuf";
  static final Map<String, String> NO_EXPORTERS =
      Map.of(
          "otel.traces.exporter", "none",
          "otel.metrics.exporter", "none",
          "otel.logs.exporter", "none",
          "otel.propagators", "none");

  private static final List<String> SPAN_EXPORTERS = List.of("otlp", "zipkin", "console");
  private static final List<String> METRIC_EXPORTERS = List.of("otlp", "console");

  /** Exporters that are not bundled, but that a user may well mean in place of OTLP. */
  private static final Pattern OTHER_EXPORTER =
      Pattern.compile("prometheus|logging-otlp|.*/stdout");

  /** The specification lets these be in any case, and the SDK does not. */
  private static final Pattern ENUMERATED = Pattern.compile(".*\\.(sampler|protocol|compression)");

  private final Supplier<Map<String, String>> settings;

  /** Takes what gives the {@code otel.*} properties that are set. */
  ExportSettings(Supplier<Map<String, String>> settings) {
    this.settings = settings;
  }

  /** System properties win over variables, and an empty value counts as unset. */
  static Map<String, String> ofThisJvm() {
    Map<String, String> found = new HashMap<>();
    BiConsumer<String, String> keep =
        (name, value) -> {
          String key = name.toLowerCase(Locale.ROOT).replace('_', '.').replace('-', '.');
          if (key.startsWith("otel.") && !value.isBlank()) {
            found.put(key, value.strip());
          }
        };
    System.getenv().forEach(keep);
    for (String name : System.getProperties().stringPropertyNames()) {
      keep.accept(name, System.getProperty(name, ""));
    }
    return found;
  }

  /** Says once which of the exporters asked for are not bundled. */
  boolean wantsSpans() {
    return wants("traces", SPAN_EXPORTERS);
  }

  /** Likewise. */
  boolean wantsMetrics() {
    return wants("metrics", METRIC_EXPORTERS);
  }

  /** The settings may be meant for the application's own SDK, and name parts that are not here. */
  SortedMap<String, String> forSdk() {
    Map<String, String> given = settings.get();
    SortedMap<String, String> all = new TreeMap<>(given);
    all.replaceAll((key, value) -> ENUMERATED.matcher(key).matches() ? get(given, key) : value);
    all.putIfAbsent(PROTOCOL, DEFAULT_PROTOCOL);
    all.putAll(NO_EXPORTERS);
    all.put("otel.traces.exporter", bundled(given, "traces", SPAN_EXPORTERS));
    all.put("otel.metrics.exporter", bundled(given, "metrics", METRIC_EXPORTERS));
    return all;
  }

  private boolean wants(String signal, List<String> known) {
    List<String> asked = asked(settings.get(), signal, known);
    for (String name : asked) {
      if (!known.contains(name)) {
        Log.warnOnce(
            "Holdfire sends no %s to the exporter '%s'. It has: %s."
                .formatted(signal, name, String.join(", ", known)));
      }
    }
    return asked.stream().anyMatch(known::contains);
  }

  private static String bundled(Map<String, String> given, String signal, List<String> known) {
    List<String> names =
        asked(given, signal, known).stream().filter(known::contains).distinct().toList();
    return names.isEmpty() ? "none" : String.join(",", names);
  }

  /** Where no name means anything, the endpoints decide, as if no name had been given. */
  private static List<String> asked(Map<String, String> given, String signal, List<String> known) {
    List<String> names = new ArrayList<>();
    for (String name : get(given, "otel." + signal + ".exporter").split(",", -1)) {
      if (!name.isBlank()) {
        names.add(name.strip().equals("logging") ? "console" : name.strip());
      }
    }
    if (get(given, "otel.sdk.disabled").equals("true") || names.contains("none")) {
      return List.of();
    }
    if (names.stream().noneMatch(n -> known.contains(n) || OTHER_EXPORTER.matcher(n).matches())) {
      if (given.containsKey("otel.exporter.otlp.endpoint")
          || given.containsKey("otel.exporter.otlp." + signal + ".endpoint")) {
        names.add("otlp");
      } else if (signal.equals("traces") && given.containsKey("otel.exporter.zipkin.endpoint")) {
        names.add("zipkin");
      }
    }
    return names;
  }

  private static String get(Map<String, String> given, String property) {
    return given.getOrDefault(property, "").strip().toLowerCase(Locale.ROOT);
  }
}
