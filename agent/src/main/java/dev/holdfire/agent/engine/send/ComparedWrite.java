package dev.holdfire.agent.engine.send;

import dev.holdfire.agent.engine.model.SendOutcome;
import dev.holdfire.agent.engine.policy.Resends;
import dev.holdfire.agent.engine.policy.Resends.Identical;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Compares one HTTP write with the earlier ones of its call, and stands for it among them. A loop
 * that builds a new request for each try tells no client that it retries, so the method, the URL
 * and the body are all that shows it.
 */
final class ComparedWrite {
  private final HttpSend http;
  private final Send send;
  private final EarlierWrites earlier;
  private volatile HttpBody body = HttpBody.passing(HttpBody.UNKNOWN_LENGTH);

  /** The body of its latest sending that has failed, which a later one may have broken off. */
  private volatile @Nullable HttpBody failedBody;

  private volatile Failure failure = Failure.NO_ANSWER;
  private volatile String place = "";
  private volatile boolean isGivenUp;

  /** In observe mode, whether the retry that sends it has been reported already. */
  private volatile boolean isReported;

  /** Whether it has a derived key that its integration can no longer change. */
  private volatile boolean isSigned;

  ComparedWrite(HttpSend http) {
    this.http = http;
    this.send = http.layered();
    this.earlier = EarlierWrites.of(send.context().call);
  }

  /** A sending with this body is next. Throws if the body is at hand and must not be sent. */
  void begin(HttpBody next, boolean hasDerivedKeyAlready) throws IOException {
    body = next;
    place = place();
    isSigned = hasDerivedKeyAlready;
    if (send.context().call.observations().takeIgnoredStop()) {
      isReported = true;
    }
    next.belongsTo(this);
    earlier.add(this);
    if (next.isStored()) {
      judge(true);
    }
  }

  /** Whether the body, once it is known, could stop the request or change its key. */
  boolean mayProveRepeat() {
    return send.isEnforcedWrite() && !suspects().isEmpty();
  }

  /** The whole body is known. Throws if the request must not be sent. */
  void judge(boolean mayChangeHeaders) throws IOException {
    for (ComparedWrite twin : suspects()) {
      if (!body.isSameAs(twin.sentBody())) {
        continue;
      }
      if (verdictAfter(twin) == Identical.TAKES_ITS_KEY && mayChangeHeaders) {
        send.takeKeysOf(twin.send);
        return;
      }
      if (Objects.requireNonNullElse(twin.outcome(), SendOutcome.LOST).isInDoubt()) {
        stop(twin);
        return;
      }
    }
  }

  void ended(Failure how) {
    SendOutcome overall = send.overallOutcome();
    isGivenUp = false;
    isReported = false;
    if (overall == SendOutcome.ANSWERED) {
      // The far side takes those with the same key for this one, so their doubt is lifted too.
      Object identity = send.identityAtFarSide();
      earlier
          .matching(
              other ->
                  other == this
                      || (identity != null && identity.equals(other.send.identityAtFarSide())))
          .forEach(earlier::remove);
    } else if (overall != null && (overall.isInDoubt() || send.derivedKey() != null)) {
      if (http.isInDoubt() || failedBody == null) {
        failure = how;
      }
      keepBody();
      earlier.add(this);
    } else {
      earlier.remove(this);
    }
  }

  void giveUp() {
    if (send.outcome() == null) {
      isGivenUp = true;
      keepBody();
    }
  }

  /** A stored body is read at once, since the application may go on to change the array or file. */
  private void keepBody() {
    HttpBody latest = body;
    if (latest.digest() != null) {
      failedBody = latest;
    }
  }

  private HttpBody sentBody() {
    return Objects.requireNonNullElse(failedBody, body);
  }

  /** Null while it is under way and the call still waits for it. */
  private @Nullable SendOutcome outcome() {
    SendOutcome known = send.overallOutcome();
    return known == null && isGivenUp ? SendOutcome.LOST : known;
  }

  private List<ComparedWrite> suspects() {
    return earlier.matching(
        other ->
            (other != this || (failedBody != null && failedBody != body))
                && other.place.equals(place)
                && other.sentBody().isWhole()
                && body.mayEqual(other.sentBody())
                && verdictAfter(other) != Identical.GOES_OUT);
  }

  private Identical verdictAfter(ComparedWrite twin) {
    SendOutcome outcome = twin.outcome();
    if (outcome == null) {
      return Identical.GOES_OUT;
    }
    Identical verdict =
        Resends.ofIdentical(
            send.context().call.tool(),
            send.nature(),
            target().token(),
            twin.target().token(),
            outcome);
    boolean keepsOwnKey =
        isSigned
            || Objects.equals(send.derivedKey(), twin.send.derivedKey())
            || send.context().isAnotherAttemptOf(twin.send.context());
    return verdict == Identical.TAKES_ITS_KEY && keepsOwnKey ? Identical.GOES_OUT : verdict;
  }

  private void stop(ComparedWrite twin) throws IOException {
    if (send.isEnforcedWrite() && !body.isOneShot()) {
      send.context().reportStop(send.source());
      throw http.refuse(twin.failure);
    }
    if (!send.isEnforcedWrite() && !isReported) {
      send.context().reportStop(send.source());
    }
    // A client's own re-send has said so where it was let through.
    if (!isReported || send.context().isAnotherAttemptOf(twin.send.context())) {
      send.context().reportDuplicate(send.source());
    }
  }

  /** Where a client above picks one host of several, the one that it was given stands for all. */
  private String place() {
    Send top = send.context().top;
    HttpTarget above = top == null ? null : top.target();
    HttpTarget own = target();
    return own.method() + " " + Objects.requireNonNullElse(above, own).origin() + own.path();
  }

  private HttpTarget target() {
    return Objects.requireNonNull(send.target());
  }
}
