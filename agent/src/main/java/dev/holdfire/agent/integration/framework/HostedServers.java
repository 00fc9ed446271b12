package dev.holdfire.agent.integration.framework;

import dev.holdfire.agent.heap.WeakIdentityMap;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells the MCP servers of this JVM apart, by the path of their endpoint. A server does not know
 * its port, so open servers with one path are numbered in the order in which they were built.
 */
public final class HostedServers {
  private static final String ONLY_SERVER = "mcp server";
  private static final Set<String> DEFAULT_PATHS = Set.of("/mcp", "/mcp/message");
  private static final WeakIdentityMap<Object, String> ORIGINS = new WeakIdentityMap<>();
  private static final Map<String, WeakReference<Object>> OPEN = new HashMap<>();

  private HostedServers() {}

  /** The path is null for standard streams. A server may be opened again once its path is known. */
  public static synchronized void opened(Object server, @Nullable String path) {
    closed(server);
    String first =
        path == null || DEFAULT_PATHS.contains(path) ? ONLY_SERVER : ONLY_SERVER + " at " + path;
    String origin = first;
    for (int number = 2; OPEN.containsKey(origin); number++) {
      origin = first + " #" + number;
    }
    OPEN.put(origin, new WeakReference<>(server));
    ORIGINS.put(server, origin);
  }

  /** The next server on its path takes its place, and so its holds. */
  public static synchronized void closed(Object server) {
    OPEN.values().removeIf(open -> open.refersTo(server) || open.refersTo(null));
  }

  public static String originOf(Object server) {
    return Objects.requireNonNullElse(ORIGINS.get(server), ONLY_SERVER);
  }
}
