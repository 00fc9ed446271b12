package dev.holdfire.agent.engine.send;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP request as policy needs it. Equal ones with a token are one request to the far side.
 *
 * @param token by which the far side knows a repeat
 */
record HttpTarget(String method, String url, @Nullable String token) {
  HttpTarget {
    method = method.toUpperCase(Locale.ROOT);
    token = token == null || token.isBlank() ? null : token;
  }
}
