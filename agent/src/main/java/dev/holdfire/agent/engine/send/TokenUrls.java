package dev.holdfire.agent.engine.send;

import dev.holdfire.agent.engine.model.BoundedMap;
import java.util.Collections;
import java.util.Map;

/** The URLs that an OAuth client has named as its token endpoints, most recent last. */
public final class TokenUrls {
  private static final Map<String, Boolean> KNOWN = Collections.synchronizedMap(new BoundedMap<>());

  private TokenUrls() {}

  public static void add(String url) {
    KNOWN.put(withoutDefaultPort(url), true);
  }

  static boolean contains(String url) {
    return !KNOWN.isEmpty() && KNOWN.containsKey(withoutDefaultPort(url));
  }

  /** Some clients add the default port, and others drop it. */
  private static String withoutDefaultPort(String url) {
    return url.replace(url.startsWith("https:") ? ":443/" : ":80/", "/");
  }
}
