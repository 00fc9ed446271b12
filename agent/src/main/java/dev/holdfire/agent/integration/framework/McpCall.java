package dev.holdfire.agent.integration.framework;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.call.Entered;
import dev.holdfire.agent.engine.evidence.Observations;
import dev.holdfire.agent.engine.evidence.Steps;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.guard.Witness;
import dev.holdfire.agent.engine.model.Errors;
import dev.holdfire.agent.engine.model.HarmlessStep;
import dev.holdfire.agent.integration.trace.AccountedCall;
import org.jspecify.annotations.Nullable;

/**
 * What an MCP client reports of one {@code tools/call}. The tool runs on the server, so the call is
 * a trace unless it proves to be turned away, whatever its transport was seen to do.
 */
public final class McpCall {
  private final @Nullable Observations seen;
  private final @Nullable Frame frame;
  private final @Nullable Object accounted;

  /**
   * Make it where the tool was called.
   *
   * @param entered null if the tool is not guarded
   * @param frame the call, or else what surrounds it
   */
  public McpCall(@Nullable Entered entered, @Nullable Frame frame) {
    this.seen = entered instanceof Call call && call.tool().isWrite() ? call.observations() : null;
    Steps outer = entered == null ? Witness.steps() : null;
    if (outer != null) {
      Witness.trace(outer);
    }
    if (seen != null) {
      seen.runsElsewhere();
    }
    AccountedCall transport = seen == null ? null : AccountedCall.under(frame);
    this.accounted = transport;
    this.frame = transport != null ? transport : frame;
  }

  /** In which the transport must run. */
  public @Nullable Frame frame() {
    return frame;
  }

  public void succeeded() {
    if (seen != null) {
      seen.succeededElsewhere();
    }
  }

  /** The server has answered with an error that turns the call away. */
  public void rejected() {
    turnedAway(HarmlessStep.REJECTED);
  }

  /** Its client or transport was closed before it began. */
  public void neverSent() {
    turnedAway(HarmlessStep.NEVER_SENT);
  }

  /** Returns whether the HTTP client beneath the transport shows the call to be turned away. */
  public boolean failedHarmlessly(Throwable error) {
    // After a timeout the transport may still send it, as when a token is slow to come.
    boolean isOver = !Errors.gaveUpWaiting(error) || Errors.failedBeforeSending(error);
    return seen != null && isOver && seen.requestsShowTurnedAway(error);
  }

  /** Tells the write around this thread of a call that the server's session refused. */
  public static void wasNoAttempt() {
    Steps outer = Witness.steps();
    if (outer != null) {
      outer.harmless(HarmlessStep.REJECTED);
      // The error has the name of a lost connection.
      outer.harmless(HarmlessStep.UNANSWERED_READ);
    }
  }

  /** Ends its transport's share in the call. */
  public void end() {
    AccountedCall.end(accounted);
  }

  private void turnedAway(HarmlessStep how) {
    if (seen != null) {
      seen.turnedAwayElsewhere(how);
    }
  }
}
