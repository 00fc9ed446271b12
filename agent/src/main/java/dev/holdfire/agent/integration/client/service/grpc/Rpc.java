package dev.holdfire.agent.integration.client.service.grpc;

import dev.holdfire.agent.engine.model.SendOutcome;
import dev.holdfire.agent.engine.send.Operation;
import dev.holdfire.agent.engine.send.Send;
import dev.holdfire.agent.engine.send.SendContext;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.client.service.OperationNames;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One call inside a write, over all its streams. Public for advice, which has another loader. */
public final class Rpc {
  private static final Pattern INFERENCE =
      Pattern.compile(
          "google\\.(cloud\\.aiplatform\\.\\w+\\.PredictionService"
              + "|ai\\.generativelanguage\\.\\w+\\.GenerativeService)/\\w+");

  private volatile @Nullable Send send;
  private volatile @Nullable SendOutcome failure;
  private volatile boolean isStopped;
  private int openStreams;
  private @Nullable Runnable heldHedge;
  private boolean isOver;

  /** Returns the headers to set. */
  public Map<String, String> start(
      String authority, String fullName, boolean isDeclaredSafe, @Nullable String ownKey) {
    boolean isRead =
        isDeclaredSafe
            || OperationNames.isRead(fullName.substring(fullName.lastIndexOf('/') + 1))
            || INFERENCE.matcher(fullName).matches();
    SendContext origin = Installed.engine().clients().here();
    String url = "grpc://" + authority + "/" + fullName;
    Operation operation = isRead ? Operation.READ : Operation.UNKNOWN;
    Send started = origin == null ? null : origin.request("grpc", "POST", url, ownKey, operation);
    send = started;
    return started == null ? Map.of() : started.headers(ownKey);
  }

  public boolean hasKey() {
    Send started = send;
    return started != null && started.hasKey();
  }

  public void leftTrace() {
    Send started = send;
    if (started != null) {
      started.leftTrace();
    }
  }

  public synchronized void streamOpened() {
    openStreams++;
  }

  /** The policy's decision comes next, on this thread. */
  public void streamFailed(SendOutcome how, @Nullable Throwable cause) {
    failure = how;
    report(how, cause);
  }

  /** The policy has decided. Returns a hedge that was held back and may go now. */
  public synchronized @Nullable Runnable streamClosed() {
    Runnable due = --openStreams == 0 && !isStopped ? heldHedge : null;
    if (due != null) {
      heldHedge = null;
    }
    return due;
  }

  /** Ask only if the policy covers the last stream's failure. */
  public boolean mayResend() {
    Send started = send;
    SendOutcome how = failure;
    if (!isStopped && started != null && how != null) {
      isStopped = !started.mayResend(how, null);
    }
    return !isStopped;
  }

  /**
   * A hedge must not overtake an open stream. It is held back, not dropped, because the policy
   * waits for it if that stream fails without reaching the server.
   */
  public boolean holdsBack(Runnable hedge) {
    Send started = send;
    synchronized (this) {
      if (started == null || openStreams == 0 || isOver) {
        return false;
      }
      if (started.isGuarded()) {
        heldHedge = hedge;
      }
    }
    return !started.mayDuplicate();
  }

  /** The policy has set a new timer, or none, at the server's word. */
  public synchronized void forgetHedge() {
    heldHedge = null;
  }

  /** May come twice: when the application cancels, and when the call has closed. */
  public void ended(SendOutcome how, @Nullable Throwable cause) {
    synchronized (this) {
      isOver = true;
      heldHedge = null;
    }
    report(how, cause);
  }

  /** The tool's result may refer to the stream that this is attached to, and would pin it. */
  public void release() {
    send = null;
  }

  private void report(SendOutcome how, @Nullable Throwable cause) {
    Send started = send;
    if (started != null) {
      started.ended(how, cause);
    }
  }
}
