package dev.holdfire.agent.identity;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@code _meta} of an MCP request. The application's keys say whose call it is. A host's own
 * keys change when it repeats a call.
 */
public record McpMeta(@Nullable Map<?, ?> entries) {
  private static final Pattern HOSTS_KEYS =
      Pattern.compile(
          String.join(
              "|",
              "(?i)dev\\.holdfire/.*",
              "claudecode/.*",
              "vscode\\..*",
              "(x-|_)?codex[-_/].*",
              // The two exceptions are ChatGPT's ids of the user.
              "openai/(?!subject$|organization$).*",
              "agent-(session-id|working-dir|tool-call-request-id)",
              "sentry-trace|_dd_trace_context|b3",
              "(.*[/.]|x-)(request|turn|trace|span|tool[-_]?call|tool[-_]?use)[-_]?id"));

  /** Codex sends these bare names, which without its mark are the application's. */
  private static final Pattern CODEX_KEYS = Pattern.compile("(thread|item|session|turn|window)Id");

  private static final String CODEX_MARK = "x-codex-turn-metadata";

  /** The entries that count: those that the user has named, or else the application's. */
  Map<Object, Object> counted(List<String> namedKeys) {
    if (entries == null) {
      return Map.of();
    }
    if (!namedKeys.isEmpty()) {
      Map<Object, Object> named = new HashMap<>(entries);
      named.keySet().removeIf(key -> key == null || !namedKeys.contains(key));
      named.values().removeIf(value -> value == null);
      return named;
    }
    boolean isFromCodex = entries.containsKey(CODEX_MARK);
    Map<Object, Object> own = FrameworkContexts.plainValues(entries);
    own.keySet()
        .removeIf(
            key ->
                key instanceof String name
                    && (HOSTS_KEYS.matcher(name).matches()
                        || (isFromCodex && CODEX_KEYS.matcher(name).matches())));
    return own;
  }
}
