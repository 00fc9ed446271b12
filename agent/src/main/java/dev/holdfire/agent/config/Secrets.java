package dev.holdfire.agent.config;

import dev.holdfire.agent.log.Log;

/** Keeps passwords out of messages that quote a setting. */
public final class Secrets {
  private static final int MAX_SHOWN = 80;

  private Secrets() {}

  /** Cuts a text before the parts that may hold a password, and makes it safe to print. */
  public static String shown(String text) {
    String cut = text.replaceFirst("(?is)(://|[?;&]|(?:passw[a-z]*|pwd|secret)[=:\\s]).*", "$1...");
    int colon = text.indexOf(':');
    // As in user:password@host, with no scheme before it.
    if (colon >= 0 && colon < cut.length() && text.indexOf('@', colon) >= 0) {
      cut = cut.substring(0, colon) + ":...";
    }
    return Log.oneLine(cut, MAX_SHOWN);
  }
}
