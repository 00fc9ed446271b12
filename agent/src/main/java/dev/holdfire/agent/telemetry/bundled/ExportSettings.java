package dev.holdfire.agent.telemetry.bundled;

import dev.holdfire.agent.log.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** The exporters that the standard settings ask for. None is on by default. */
final class ExportSettings {
  private static final List<String> SPAN_EXPORTERS = List.of("otlp", "zipkin", "console");
  private static final List<String> METRIC_EXPORTERS = List.of("otlp", "console");

  private final UnaryOperator<String> settings;

  /** Takes what gives the value of a property, or an empty text. */
  ExportSettings(UnaryOperator<String> settings) {
    this.settings = settings;
  }

  static String ofThisJvm(String property) {
    String variable = System.getenv(property.toUpperCase(Locale.ROOT).replace('.', '_'));
    return System.getProperty(property, Objects.requireNonNullElse(variable, ""));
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
  Map<String, String> overrides() {
    return Map.of(
        "otel.traces.exporter",
        bundled("traces", SPAN_EXPORTERS),
        "otel.metrics.exporter",
        bundled("metrics", METRIC_EXPORTERS),
        "otel.logs.exporter",
        "none",
        "otel.propagators",
        "none");
  }

  private boolean wants(String signal, List<String> known) {
    for (String name : asked(signal)) {
      if (!known.contains(name)) {
        Log.warnOnce(
            "Holdfire sends no %s to the exporter '%s'. It has: %s."
                .formatted(signal, name, String.join(", ", known)));
      }
    }
    return asked(signal).stream().anyMatch(known::contains);
  }

  private String bundled(String signal, List<String> known) {
    List<String> names = asked(signal).stream().filter(known::contains).distinct().toList();
    return names.isEmpty() ? "none" : String.join(",", names);
  }

  private List<String> asked(String signal) {
    List<String> names = new ArrayList<>();
    for (String name : get("otel." + signal + ".exporter").split(",", -1)) {
      if (!name.isBlank()) {
        names.add(name.strip().equals("logging") ? "console" : name.strip());
      }
    }
    if (get("otel.sdk.disabled").equals("true") || names.contains("none")) {
      return List.of();
    }
    if (names.isEmpty()) {
      if (isSet("otel.exporter.otlp.endpoint")
          || isSet("otel.exporter.otlp." + signal + ".endpoint")) {
        names.add("otlp");
      } else if (signal.equals("traces") && isSet("otel.exporter.zipkin.endpoint")) {
        names.add("zipkin");
      }
    }
    return names;
  }

  private boolean isSet(String property) {
    return !get(property).isEmpty();
  }

  private String get(String property) {
    return settings.apply(property).strip().toLowerCase(Locale.ROOT);
  }
}
