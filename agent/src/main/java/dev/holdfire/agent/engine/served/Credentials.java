package dev.holdfire.agent.engine.served;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Finds the headers that may say who is calling. */
final class Credentials {
  /**
   * It is generous, since one header too many costs a repeat its result and nothing else. An MCP
   * session is left out, since a retry on another replica has to open a new one.
   */
  private static final Pattern NAMES =
      Pattern.compile(
          "(?!:|mcp-session-id$)(cookie|.*(auth|api.?key|access.?key|subscription.?key|token|secret|session|client-cert).*"
              + "|(x-.*|remote-)user(-?(id|name))?)");

  private static final int MAX_KNOWN = 500;
  private static final int MAX_KNOWN_LENGTH = 100;

  /** Matching a request's few names anew would cost more than all else that it pays for a key. */
  private static final Map<String, Boolean> KNOWN = new ConcurrentHashMap<>();

  private Credentials() {}

  /** Each name in lower case with its values, in the order of the names. */
  static List<String> of(Incoming request) {
    Set<String> found = new TreeSet<>();
    for (String name : request.headerNames()) {
      if (isCredential(name)) {
        found.add(name.toLowerCase(Locale.ROOT) + "\n" + String.join("\n", request.header(name)));
      }
    }
    return List.copyOf(found);
  }

  private static boolean isCredential(String name) {
    Boolean known = KNOWN.get(name);
    if (known != null) {
      return known;
    }
    boolean matches = NAMES.matcher(name.toLowerCase(Locale.ROOT)).matches();
    if (name.length() <= MAX_KNOWN_LENGTH && KNOWN.size() < MAX_KNOWN) {
      KNOWN.put(name, matches);
    }
    return matches;
  }
}
