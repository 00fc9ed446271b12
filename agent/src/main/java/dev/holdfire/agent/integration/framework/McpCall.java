package dev.holdfire.agent.integration.framework;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.call.Entered;
import dev.holdfire.agent.engine.evidence.Observations;
import dev.holdfire.agent.engine.evidence.Steps;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.guard.Witness;
import dev.holdfire.agent.engine.model.Errors;
import dev.holdfire.agent.engine.model.HarmlessStep;
import dev.holdfire.agent.engine.model.SendOutcome;
import dev.holdfire.agent.engine.turn.McpSend;
import dev.holdfire.agent.engine.turn.NamedTool;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.trace.AccountedCall;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an MCP client reports of one {@code tools/call}. The tool runs on the server, so the call is
 * a trace unless it proves to be turned away, whatever its transport was seen to do.
 */
public final class McpCall {
  private static final WeakIdentityMap<Frame, Map<String, String>> UNSENT_IDS =
      new WeakIdentityMap<>();

  private final @Nullable Observations seen;
  private final @Nullable McpSend request;
  private final Map<String, String> ids;
  private final @Nullable Frame frame;
  private final @Nullable AccountedCall accounted;

  /**
   * Make it where the tool was called.
   *
   * @param entered null if the tool is not guarded as a call of its own
   * @param frame the call, or else what surrounds it
   */
  public McpCall(NamedTool tool, @Nullable Entered entered, @Nullable Frame frame) {
    this.seen = entered instanceof Call call && call.tool().isWrite() ? call.observations() : null;
    this.request = tool.asRequest();
    this.ids = tool.outboundIds(entered);
    Steps outer = entered == null && request == null ? Witness.steps() : null;
    if (outer != null) {
      Witness.trace(outer);
    }
    if (seen != null) {
      seen.runsElsewhere();
    }
    this.accounted =
        request != null && seen == null
            ? AccountedCall.under(request.layers())
            : seen == null ? null : AccountedCall.under(frame);
    this.frame = accounted != null ? accounted : frame;
    if (accounted != null && !ids.isEmpty()) {
      UNSENT_IDS.put(accounted, ids);
    }
  }

  /** In which the transport must run. */
  public @Nullable Frame frame() {
    return frame;
  }

  /** The {@code _meta} to send in place of the application's. Null if that is to go as it is. */
  public @Nullable Map<String, Object> meta(@Nullable Map<String, ?> own) {
    if (accounted != null) {
      UNSENT_IDS.remove(accounted);
    }
    return ids.isEmpty() ? null : McpSend.merged(own, ids);
  }

  /** As {@link #meta}, for a client that builds its request later, inside {@link #frame}. */
  public static @Nullable Map<String, Object> metaOfCurrent(@Nullable Map<String, ?> own) {
    Frame transport = Frame.nearest(AccountedCall.class, Frames.current());
    Map<String, String> ids = transport == null ? null : UNSENT_IDS.remove(transport);
    return ids == null ? null : McpSend.merged(own, ids);
  }

  public void succeeded() {
    if (seen != null) {
      seen.succeededElsewhere();
    }
    requestEnded(SendOutcome.ANSWERED);
  }

  /** The result is an error, with this value of {@code dev.holdfire/refusal} in its meta. */
  public void returnedError(@Nullable Object refusal) {
    requestEnded(SendOutcome.UNPROVEN.given(refusal instanceof String why ? why : null));
  }

  /** The server has answered with an error of the protocol. */
  public void answeredWithError(boolean turnsItAway) {
    if (turnsItAway) {
      turnedAway(HarmlessStep.REJECTED);
    }
    requestEnded(turnsItAway ? SendOutcome.REJECTED : SendOutcome.SERVER_ERROR);
  }

  /** Its client or transport was closed before it began. */
  public void neverSent() {
    turnedAway(HarmlessStep.NEVER_SENT);
    requestEnded(SendOutcome.NEVER_SENT);
  }

  /** The server has not run the tool, and wants input or a new session first. */
  public void didNotBegin() {
    requestEnded(SendOutcome.TURNED_AWAY);
  }

  /** It was cancelled, or has failed in a way that proves nothing. */
  public void lost() {
    requestEnded(SendOutcome.LOST);
  }

  /** Returns whether the HTTP client beneath the transport shows the call to be turned away. */
  public boolean failedHarmlessly(Throwable error) {
    // After a timeout the transport may still send it, as when a token is slow to come.
    boolean isOver = !Errors.gaveUpWaiting(error) || Errors.failedBeforeSending(error);
    if (request != null && request.failed(error, isOver)) {
      return true;
    }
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

  private void requestEnded(SendOutcome how) {
    if (request != null) {
      request.ended(how);
    }
  }
}
