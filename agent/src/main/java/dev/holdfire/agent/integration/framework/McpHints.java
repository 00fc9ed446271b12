package dev.holdfire.agent.integration.framework;

import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.heap.WeakIdentityMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The kinds that servers' hints gave when their tools were listed. */
public final class McpHints {
  private static final int MAX_SERVERS = 1_000;
  private static final int MAX_TOOLS = 10_000;
  private static final WeakIdentityMap<Object, Map<String, Tool.Kind>> BY_CLIENT =
      new WeakIdentityMap<>();

  /** For a client that replaces another after a failure, and lists nothing itself. */
  private static final Map<String, Map<String, Tool.Kind>> BY_SERVER = new ConcurrentHashMap<>();

  private McpHints() {}

  public static void listed(Object client, String server, String tool, Tool.Kind kind) {
    Map<String, Tool.Kind> kinds = BY_CLIENT.computeIfAbsent(client, ConcurrentHashMap::new);
    if (kinds.size() < MAX_TOOLS || kinds.containsKey(tool)) {
      kinds.put(tool, kind);
    }
    if (BY_SERVER.size() < MAX_SERVERS || BY_SERVER.containsKey(server)) {
      BY_SERVER.put(server, kinds);
    }
  }

  public static Tool.Kind of(Object client, String server, String tool) {
    Map<String, Tool.Kind> kinds = BY_CLIENT.get(client);
    if (kinds == null) {
      kinds = BY_SERVER.getOrDefault(server, Map.of());
    }
    return kinds.getOrDefault(tool, Tool.Kind.UNCLASSIFIED);
  }
}
