package dev.holdfire.agent.ledger;

import org.jspecify.annotations.Nullable;

/**
 * Who settled a call in doubt from outside, and why.
 *
 * @param keepsHold whether "applied" goes on refusing the identical call. A person cannot know
 *     whether a retry is still on its way, while the application and a repeat's probe can
 */
public record Verdict(String by, @Nullable String reason, boolean keepsHold) {

  /** A verdict of the application or a probe. */
  public Verdict(String by, @Nullable String reason) {
    this(by, reason, false);
  }

  public static Verdict ofOperator(String by, @Nullable String reason) {
    return new Verdict(by, reason, true);
  }
}
