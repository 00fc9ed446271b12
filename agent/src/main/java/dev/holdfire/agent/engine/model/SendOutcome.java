package dev.holdfire.agent.engine.model;

import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/** How one sending of a client's request ended. */
public enum SendOutcome {
  ANSWERED,
  /** An error that shows no failure of the far side, but does not prove that nothing changed. */
  UNPROVEN,
  /** The far side read it, said no and changed nothing, as with most 4xx statuses. */
  REJECTED,
  /** A redirect, a challenge, throttling or a refused stream: the far side did nothing. */
  TURNED_AWAY,
  /** It failed before any byte was sent. */
  NEVER_SENT,
  /** A 408 or 5xx, the like in another protocol, or a far side that does not know either. */
  SERVER_ERROR,
  /** A timeout, a cancellation or a broken connection, after bytes may have been sent. */
  LOST;

  public static SendOutcome ofStatus(int status) {
    return switch (status) {
      // A server that answers a POST with one of the other redirects has often applied it.
      case 307, 308, 401, 407, 421, 425, 429 -> TURNED_AWAY;
      case 408 -> SERVER_ERROR;
      default -> status >= 500 ? SERVER_ERROR : status >= 400 ? REJECTED : ANSWERED;
    };
  }

  /** For a client that tells only by the error's type whether anything was sent. */
  public static SendOutcome ofError(Throwable error) {
    boolean isEarly =
        Errors.failedBeforeSending(error)
            || Errors.chain(error).stream().anyMatch(SendOutcome::isOfHandshake);
    return isEarly ? NEVER_SENT : LOST;
  }

  private static boolean isOfHandshake(Throwable error) {
    return error instanceof SSLHandshakeException || error instanceof SSLPeerUnverifiedException;
  }

  /**
   * The outcome of an answer that may be a refusal by Holdfire on the far side, which has met the
   * same write before. So it never proves that nothing changed.
   *
   * @param refusal the value of {@link Wire#REFUSAL}, or null if the answer has none
   */
  public SendOutcome given(@Nullable String refusal) {
    if (refusal == null) {
      return this;
    }
    return switch (refusal) {
      case Wire.RUNNING, Wire.IN_DOUBT, Wire.AT_CAP, Wire.UNRECORDED -> SERVER_ERROR;
      default -> invitesResend() ? UNPROVEN : this;
    };
  }

  public boolean isInDoubt() {
    return this == SERVER_ERROR || this == LOST;
  }

  /** Whether it proves that nothing was changed. */
  public boolean invitesResend() {
    return this == REJECTED || this == TURNED_AWAY || this == NEVER_SENT;
  }
}
