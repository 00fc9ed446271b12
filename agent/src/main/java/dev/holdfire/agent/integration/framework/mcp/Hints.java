package dev.holdfire.agent.integration.framework.mcp;

import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.heap.WeakIdentityMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The kinds that servers' hints gave when their tools were listed. */
final class Hints {
  private static final int MAX_SERVERS = 1_000;
  private static final int MAX_TOOLS = 10_000;
  private static final WeakIdentityMap<Object, Map<String, Tool.Kind>> BY_CLIENT =
      new WeakIdentityMap<>();

  /** For a client that replaces another after a failure, and lists nothing itself. */
  private static final Map<String, Map<String, Tool.Kind>> BY_SERVER = new ConcurrentHashMap<>();

  private Hints() {}

  static void listed(Object client, @Nullable String server, String tool, Tool.Kind kind) {
    Map<String, Tool.Kind> kinds = BY_CLIENT.computeIfAbsent(client, ConcurrentHashMap::new);
    if (kinds.size() < MAX_TOOLS || kinds.containsKey(tool)) {
      kinds.put(tool, kind);
    }
    if (server != null && (BY_SERVER.size() < MAX_SERVERS || BY_SERVER.containsKey(server))) {
      BY_SERVER.put(server, kinds);
    }
  }

  static Tool.Kind of(Object client, @Nullable String server, String tool) {
    Map<String, Tool.Kind> kinds = BY_CLIENT.get(client);
    if (kinds == null && server != null) {
      kinds = BY_SERVER.get(server);
    }
    return kinds == null
        ? Tool.Kind.UNCLASSIFIED
        : kinds.getOrDefault(tool, Tool.Kind.UNCLASSIFIED);
  }
}
