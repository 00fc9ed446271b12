package dev.holdfire.agent.config;

import java.util.Locale;

/** Where a call's scope comes from, when the application opens none. */
public record ScopeFrom(Source source, String key) {
  public static final ScopeFrom PRINCIPAL = new ScopeFrom(Source.PRINCIPAL, "");

  public enum Source {
    /** Calls have no scope, and signed-in users are told apart. */
    UNSET,
    /** All calls are one caller's, whoever is signed in. */
    NONE,
    PRINCIPAL,
    MDC,
    HEADER,
    TOOL_CONTEXT,
    CONVERSATION
  }

  /** Whether it names a place to read a scope from. */
  public boolean givesScope() {
    return source != Source.UNSET && source != Source.NONE;
  }

  /** What it reads, as a message names that. */
  public String describeValue() {
    return switch (source) {
      case MDC -> "MDC value for " + key;
      case HEADER -> "request header " + key;
      case TOOL_CONTEXT -> "tool-context value for " + key;
      case CONVERSATION -> "conversation";
      case PRINCIPAL, UNSET, NONE -> "principal";
    };
  }

  static ScopeFrom parse(String text) {
    String[] parts = text.split(":", 2);
    String key = parts.length == 2 ? parts[1].strip() : "";
    String source = parts[0].strip().toLowerCase(Locale.ROOT) + (key.isEmpty() ? "" : ":");
    return switch (source) {
      case "" -> new ScopeFrom(Source.UNSET, key);
      case "none" -> new ScopeFrom(Source.NONE, key);
      case "principal" -> PRINCIPAL;
      case "conversation" -> new ScopeFrom(Source.CONVERSATION, key);
      case "mdc:" -> new ScopeFrom(Source.MDC, key);
      case "header:" -> new ScopeFrom(Source.HEADER, Setting.headerName(key));
      case "tool-context:" -> new ScopeFrom(Source.TOOL_CONTEXT, key);
      default ->
          throw new IllegalArgumentException(
              "use principal, conversation, mdc:<key>, header:<name>, tool-context:<key> or none");
    };
  }
}
