package dev.holdfire.agent.engine.policy;

import java.util.regex.Pattern;

/** Tells an OAuth token endpoint by its URL. An API's own {@code /tokens} create something. */
public final class TokenEndpoints {
  private static final String TOKEN = "/(token|access_?token|token\\.oauth2)/?([?#].*)?";

  private static final Pattern URL =
      Pattern.compile(
          "(?i)https?://("
              + "[^/?#]+(/[^?#]*)?/(oauth2?|oidc|openid-connect)(/[^/?#]+/v[\\d.]+|/v[\\d.]+)?"
              + "|[^/?#]+(/[^?#]*)?/(auth|connect)"
              + "|[^/?#]+(/as)?"
              + "|(accounts|auth|login|oauth2?|sts)\\.[^/?#]+/(api|v\\d+)"
              + ")"
              + TOKEN);

  private TokenEndpoints() {}

  public static boolean looksLikeOne(String url) {
    return URL.matcher(url).matches();
  }
}
