package dev.holdfire.agent.config;

import java.util.Locale;

/** Where a call's scope comes from, when the application opens none. */
public record ScopeFrom(Source source, String key) {
  public enum Source {
    NONE,
    PRINCIPAL,
    MDC,
    TOOL_CONTEXT
  }

  static ScopeFrom parse(String text) {
    String[] parts = text.split(":", 2);
    String key = parts.length == 2 ? parts[1].strip() : "";
    String source = parts[0].strip().toLowerCase(Locale.ROOT) + (key.isEmpty() ? "" : ":");
    return switch (source) {
      case "" -> new ScopeFrom(Source.NONE, key);
      case "principal" -> new ScopeFrom(Source.PRINCIPAL, key);
      case "mdc:" -> new ScopeFrom(Source.MDC, key);
      case "tool-context:" -> new ScopeFrom(Source.TOOL_CONTEXT, key);
      default ->
          throw new IllegalArgumentException("use principal, mdc:<key> or tool-context:<key>");
    };
  }
}
