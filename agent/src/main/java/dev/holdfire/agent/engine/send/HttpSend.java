package dev.holdfire.agent.engine.send;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.model.SendOutcome;
import dev.holdfire.agent.engine.model.Wire;
import dev.holdfire.agent.engine.policy.Resends;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Send} as an HTTP client sees it on the wire: each time that it goes out, redirects and
 * challenges included, and how that ends. The events of one request come one at a time, but for
 * {@link #cancelled}.
 */
public final class HttpSend {
  public static final String KEY_HEADER = Wire.IDEMPOTENCY_KEY;
  public static final String REFUSAL_HEADER = Wire.REFUSAL;

  private final Send send;
  private volatile @Nullable SendOutcome last;
  private volatile @Nullable Throwable lastError;
  private volatile int lastStatus;
  private volatile boolean inFlight;
  private volatile boolean wrote;

  /** The write was answered with a redirect, and what goes out now is a read of its result. */
  private volatile boolean readsResult;

  private volatile @Nullable String sentKey;
  private volatile boolean permitted;
  private volatile boolean stopped;
  private volatile @Nullable ComparedWrite compared;

  /** How an identical request has failed, if this one was stopped for that reason. */
  private volatile @Nullable Failure refusedAfter;

  private HttpSend(Send send) {
    this.send = send;
  }

  /** For a client that learns of a request's method and URL only on another thread. */
  public static HttpSend of(
      SendContext origin, String source, String method, String url, @Nullable String key) {
    return new HttpSend(origin.request(source, method, url, key, Operation.UNKNOWN));
  }

  /** Another request that an interceptor makes in the course of this one. */
  public HttpSend sibling(String method, String url, @Nullable String key) {
    return new HttpSend(send.sibling(method, url, key));
  }

  /** For a client that sits on another. */
  public Send layered() {
    return send;
  }

  /** The frames in which the request was created, for the application's callbacks. */
  public @Nullable Frame surroundings() {
    return send.surroundings();
  }

  public boolean isInDoubt() {
    SendOutcome how = last;
    return how != null && how.isInDoubt();
  }

  /** Whether it ended in doubt, and would be stopped if it were to go out again. */
  public boolean isHeld() {
    return isInDoubt() && send.isGuarded();
  }

  /** Whether to check a pooled connection first, as the write could not be sent a second time. */
  public boolean needsLiveConnection() {
    return send.isEnforcedWrite() && !readsResult;
  }

  /** An interceptor has changed the request before it first went out. */
  public void rewritten(String method, String url, @Nullable String key) {
    if (last == null && !inFlight) {
      send.describe(method, url, own(key));
    }
  }

  /**
   * Whether it may go out now. This catches a re-send that nobody asked about, as from a loop in an
   * interceptor, and one whose key is not the key that it had before. It reports any stop.
   */
  public boolean mayGoOut(String method, @Nullable String key) {
    SendOutcome before = last;
    if (refusedAfter != null) {
      return false;
    }
    if (Resends.isReading(method) || before == null || !wrote) {
      return true;
    }
    if (!readsResult && !before.isInDoubt()) {
      return true;
    }
    if (!Objects.equals(own(key), sentKey)) {
      permitted &= sentKey == null;
      send.describe(method, null, null);
    }
    return (permitted && !readsResult) || decide(readsResult ? SendOutcome.LOST : before);
  }

  /** What to throw for a request that is stopped: an error like the earlier one, if any. */
  public IOException refusal() {
    return failureToRepeat().againAsIo();
  }

  /** The same for a client whose errors need not be checked ones. */
  public Throwable anyRefusal() {
    return failureToRepeat().again();
  }

  /** Whether it was stopped as the repeat of another request. */
  public boolean isRefused() {
    return refusedAfter != null;
  }

  /** The status that an identical request got, to give in place of the refusal. 0 if none. */
  public int statusInstead() {
    Failure first = refusedAfter;
    return first == null || first.error() != null ? 0 : first.status();
  }

  /** Whether the body of a request with this method is of any interest. */
  public boolean comparesBody(String method) {
    return !Resends.isReading(method) && !send.isHarmless();
  }

  /**
   * Tells the body of the next sending, before {@link #sending}.
   *
   * @throws IOException if that is the body of a write in doubt. For a body that is not stored, the
   *     body itself throws
   */
  public void carries(String method, @Nullable String key, HttpBody body) throws IOException {
    if (Resends.isReading(method)) {
      return;
    }
    send.describe(method, null, own(key));
    if (!send.isHarmless()) {
      ComparedWrite write = Objects.requireNonNullElseGet(compared, () -> new ComparedWrite(this));
      compared = write;
      write.begin(body, key != null && key.equals(send.derivedKey()));
    }
  }

  /** The headers to set again on a request that was {@link HttpBody#holdBack held back}. */
  public Map<String, String> headersOnRelease() {
    return send.headers(sentKey);
  }

  /** Its bytes go out next. Returns the headers to set. */
  public Map<String, String> sending(String method, @Nullable String key) {
    readsResult = wrote && Resends.isReading(method);
    if (!readsResult) {
      if (isRedirected()) {
        // The client repeats the write at the new place, so the redirect meant "not here".
        send.ended(SendOutcome.TURNED_AWAY, null);
        if (lastStatus == 302 || lastStatus == 303) {
          // But servers also give these two for a write that they have applied.
          send.leftTrace();
        }
      }
      sentKey = own(key);
      send.describe(method, null, sentKey);
      send.beginAgain();
      if (compared != null) {
        // A client that does not tell the body again must not leave the mark to the next request.
        send.context().call.observations().takeIgnoredStop();
      }
      wrote |= !Resends.isReading(method);
    }
    last = null;
    lastError = null;
    lastStatus = 0;
    permitted = false;
    inFlight = true;
    return readsResult ? Map.of() : send.headers(key);
  }

  /** {@link #mayGoOut} and {@link #sending}, for a client that takes a refusal as an error. */
  public Map<String, String> sendingUnlessStopped(String method, @Nullable String key)
      throws IOException {
    if (!mayGoOut(method, key)) {
      throw refusal();
    }
    return sending(method, key);
  }

  /** The refusal is the answer's {@link #REFUSAL_HEADER}, if it has one. */
  public void answered(int status, @Nullable String refusal) {
    SendOutcome how = send.outcomeOf(status).given(refusal);
    lastStatus = status;

    end(readsResult && !how.isInDoubt() ? SendOutcome.ANSWERED : how, null);
  }

  /** At any stage, from connecting to reading the body. */
  public void failed(Throwable error) {
    SendOutcome before = last;
    if (inFlight) {
      end(readsResult ? SendOutcome.LOST : SendOutcome.ofError(error), error);
    } else if (before == null || before.invitesResend()) {
      end(before == null ? SendOutcome.NEVER_SENT : before, error);
    } else {
      end(before == SendOutcome.ANSWERED ? SendOutcome.LOST : before, error);
    }
  }

  /** The server has said that it did not process the request, as by refusing its stream. */
  public void unprocessed(@Nullable Throwable error) {
    end(readsResult ? SendOutcome.LOST : SendOutcome.TURNED_AWAY, error);
  }

  /** The client has finished without sending it. */
  public void unsent() {
    end(SendOutcome.NEVER_SENT, null);
  }

  /** The caller has stopped waiting. What has not gone out yet may still do so. */
  public void cancelled() {
    if (last == null || permitted) {
      send.ended(SendOutcome.LOST, null);
      tellCompared(Failure.NO_ANSWER);
    }
  }

  /**
   * For a client that sits on another, whose word counts first.
   *
   * @param status 0 or less if the error came instead of one
   */
  public void layersEnded(int status, @Nullable Throwable error) {
    SendOutcome below = send.outcome();
    if (below != null) {
      end(below, error);
    } else {
      end(
          status <= 0 && error != null ? SendOutcome.ofError(error) : send.outcomeOf(status),
          error);
    }
  }

  /** Why it has last failed, if it has not gone out since. */
  public @Nullable Throwable error() {
    return lastError;
  }

  /** Whether it has neither gone out nor failed. */
  public boolean isUntouched() {
    return last == null && !inFlight;
  }

  /** Ask when the client would send again what has just been answered, or has failed. */
  public boolean mayResend() {
    SendOutcome how = last;
    if (refusedAfter != null) {
      return false;
    }
    if (readsResult || isRedirected() || (how == null && !inFlight)) {
      return true;
    }
    return decide(how != null ? how : SendOutcome.LOST);
  }

  /** Ends it as the repeat of a write in doubt, and returns what to throw. */
  IOException refuse(Failure first) {
    if (last != null) {
      // This keeps the doubt of its own earlier sending.
      send.beginAgain();
    }
    refusedAfter = first;
    permitted = false;
    end(SendOutcome.NEVER_SENT, null);
    return refusal();
  }

  private Failure failureToRepeat() {
    return Objects.requireNonNullElseGet(refusedAfter, () -> new Failure(lastStatus, lastError));
  }

  private void tellCompared(Failure how) {
    ComparedWrite write = compared;
    if (write != null) {
      write.ended(how);
    }
  }

  /** A stop is final, and is reported once however many layers of one client ask. */
  private boolean decide(SendOutcome how) {
    stopped = stopped || !send.mayResend(how, lastError);
    permitted = !stopped;
    return permitted;
  }

  private void end(SendOutcome seen, @Nullable Throwable error) {
    // What the client makes of a refusal is no news from the far side.
    SendOutcome how = refusedAfter != null ? SendOutcome.NEVER_SENT : seen;
    last = how;
    lastError = error;
    inFlight = false;
    send.ended(how, error);
    tellCompared(new Failure(lastStatus, error));
  }

  private boolean isRedirected() {
    return lastStatus >= 300 && lastStatus <= 305 && lastStatus != 304;
  }

  private @Nullable String own(@Nullable String key) {
    return key == null || key.equals(send.derivedKey()) ? null : send.context().unlessReplaced(key);
  }
}
