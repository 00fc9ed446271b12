package dev.holdfire.agent.engine.send;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP request as policy needs it. Equal ones with a token are one request to the far side.
 *
 * @param token by which the far side knows a repeat
 */
record HttpTarget(String method, String url, @Nullable String token) {
  private static final Pattern SCHEME_AND_HOST = Pattern.compile("^[^/?#]*//[^/?#]*/?");

  HttpTarget {
    method = method.toUpperCase(Locale.ROOT);
    token = token == null || token.isBlank() ? null : token;
  }

  /** From the first slash after the host on. */
  String path() {
    return SCHEME_AND_HOST.matcher(url).replaceFirst("/");
  }

  String origin() {
    Matcher origin = SCHEME_AND_HOST.matcher(url);
    return origin.find() ? origin.group() : "";
  }
}
