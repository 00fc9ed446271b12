package dev.holdfire.agent.integration.client.service.aws;

import dev.holdfire.agent.engine.model.SendOutcome;
import dev.holdfire.agent.engine.send.Send;
import org.jspecify.annotations.Nullable;

/** One SDK call inside a write, over all its attempts. Public for advice, in another loader. */
public final class ApiCall {
  private static final ThreadLocal<@Nullable ApiCall> DECIDING = new ThreadLocal<>();

  public final Send send;

  /** Null from when an attempt reaches the HTTP client until its end is known. */
  private volatile @Nullable SendOutcome last = SendOutcome.NEVER_SENT;

  private volatile boolean isTransmitted;
  private volatile @Nullable Boolean mayResend;

  public ApiCall(Send send) {
    this.send = send;
  }

  /** Whether the retry that this thread is deciding on must not happen. */
  public static boolean isStoppedHere() {
    ApiCall call = DECIDING.get();
    return call != null && !call.mayResend();
  }

  public void transmits() {
    isTransmitted = true;
    last = null;
  }

  /** An attempt has failed, and the strategy runs next on this thread, until {@link #decided}. */
  public void deciding(SendOutcome ifTransmitted, Throwable error) {
    SendOutcome how = isTransmitted ? ifTransmitted : SendOutcome.NEVER_SENT;
    isTransmitted = false;
    last = how;
    mayResend = null;
    send.ended(how, error);
    DECIDING.set(this);
  }

  public void decided() {
    DECIDING.remove();
  }

  /** Ask only if the SDK would retry. The engine is asked once for each attempt. */
  public boolean mayResend() {
    Boolean answer = mayResend;
    if (answer == null) {
      SendOutcome how = last;
      answer = send.mayResend(how != null ? how : SendOutcome.LOST, null);
      mayResend = answer;
    }
    return answer;
  }

  /** An error between attempts, such as the call's timeout, says nothing new about the server. */
  public void ended(SendOutcome ifUnderWay, @Nullable Throwable error) {
    SendOutcome known = last;
    send.ended(known != null ? known : ifUnderWay, error);
    send.close();
  }
}
