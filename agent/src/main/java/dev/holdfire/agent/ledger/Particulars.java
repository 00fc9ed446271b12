package dev.holdfire.agent.ledger;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Whose call it is, for an operator. No decision about a repeat rests on any of it.
 *
 * @param traceId of the application's trace, where the call has no span that says it
 * @param callerInvocation the invocation in another service for which the call was requested
 * @param shown the arguments that the tool's settings name as safe to show
 * @param enclosing the nearest writes around it, in a ledger that outlives a crash
 * @param identifiedBy the {@link ToolIdentity#fingerprint} of its tool, in such a ledger; else 0
 */
public record Particulars(
    @Nullable String scope,
    @Nullable String user,
    @Nullable String conversation,
    @Nullable String traceId,
    @Nullable String callerInvocation,
    Map<String, String> shown,
    List<UUID> enclosing,
    long identifiedBy) {

  public static final Particulars NONE =
      new Particulars(null, null, null, null, null, Map.of(), List.of(), 0);

  /** How many characters of a scope, user or conversation are kept. */
  public static final int MAX_NAME = 200;

  /** A name as it is kept. An empty one is none. */
  public static @Nullable String name(@Nullable String text) {
    if (text == null || text.isEmpty()) {
      return null;
    }
    return text.length() <= MAX_NAME ? text : text.substring(0, MAX_NAME) + "...";
  }
}
