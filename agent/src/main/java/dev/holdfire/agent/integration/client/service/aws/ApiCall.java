package dev.holdfire.agent.integration.client.service.aws;

import dev.holdfire.agent.engine.Send;
import dev.holdfire.agent.engine.Send.Ending;
import org.jspecify.annotations.Nullable;

/** One SDK call inside a write, over all its attempts. Public for advice, in another loader. */
public final class ApiCall {
  private static final ThreadLocal<@Nullable ApiCall> DECIDING = new ThreadLocal<>();

  public final Send send;

  /** Null from when an attempt reaches the HTTP client until its end is known. */
  private volatile @Nullable Ending last = Ending.NEVER_SENT;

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
  public void deciding(Ending ifTransmitted, Throwable error) {
    Ending how = isTransmitted ? ifTransmitted : Ending.NEVER_SENT;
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
      Ending how = last;
      answer = send.mayResend(how != null ? how : Ending.LOST, null);
      mayResend = answer;
    }
    return answer;
  }

  /** An error between attempts, such as the call's timeout, says nothing new about the server. */
  public void ended(Ending ifUnderWay, @Nullable Throwable error) {
    Ending known = last;
    send.ended(known != null ? known : ifUnderWay, error);
    send.close();
  }
}
