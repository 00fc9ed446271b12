package dev.holdfire.agent.engine;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/**
 * One request that a client creates inside a write, however often it is sent. Its integration tags
 * the client's own request with it, reports how each sending {@link #ended}, and asks {@link
 * #mayResend} where the client would send it again. Any thread may do so.
 *
 * <p>Clients are layered, and only the top one may know that a POST is a read. It runs the layers
 * below between {@link #enterLayers} and {@link #leaveLayers}; their requests are then of its
 * nature, and how they end counts as its own ending.
 */
public final class Send extends Frame {
  private static final Set<String> READING_METHODS = Set.of("GET", "HEAD", "OPTIONS", "TRACE");

  private final Origin origin;
  private final String source;
  private final @Nullable String derivedKey;
  private volatile Nature nature;
  private volatile @Nullable Http http;

  private volatile @Nullable Ending ending;
  private volatile WeakReference<@Nullable Throwable> error = new WeakReference<>(null);

  /** The doubt that earlier sendings have left. */
  private volatile @Nullable Ending carried;

  private volatile boolean landedEarlier;

  public enum Nature {
    WRITE,
    /** A read or model inference. */
    HARMLESS,
    /** A write with a token that makes the far side apply it once. */
    SELF_DEDUPLICATING,
    /** The same with a token that the client made up, so that a new request has a new one. */
    RESENDS_DEDUPLICATED
  }

  /** How one sending of a request ended. */
  public enum Ending {
    ANSWERED,
    /** The far side read it and said no, as with most 4xx statuses. No doubt, but no re-send. */
    REJECTED,
    /** A redirect, a challenge, throttling or a refused stream: the far side did nothing. */
    TURNED_AWAY,
    /** It failed before any byte was sent. */
    NEVER_SENT,
    /** A 408 or 5xx, or the like in another protocol. */
    SERVER_ERROR,
    /** A timeout, a cancellation or a broken connection, after bytes may have been sent. */
    LOST;

    public static Ending ofStatus(int status) {
      return switch (status) {
        // A server that answers a POST with one of the other redirects has often applied it.
        case 307, 308, 401, 407, 421, 425, 429 -> TURNED_AWAY;
        case 408 -> SERVER_ERROR;
        default -> status >= 500 ? SERVER_ERROR : status >= 400 ? REJECTED : ANSWERED;
      };
    }

    /** For a client that tells only by the error's type whether anything was sent. */
    public static Ending ofError(Throwable error) {
      boolean isEarly =
          Errors.failedBeforeSending(error)
              || Errors.chain(error).stream().anyMatch(Ending::isOfHandshake);
      return isEarly ? NEVER_SENT : LOST;
    }

    private static boolean isOfHandshake(Throwable error) {
      return error instanceof SSLHandshakeException || error instanceof SSLPeerUnverifiedException;
    }

    boolean isInDoubt() {
      return this == SERVER_ERROR || this == LOST;
    }

    boolean invitesResend() {
      return this == TURNED_AWAY || this == NEVER_SENT;
    }
  }

  /** An HTTP request as policy needs it. Equal ones with a token are one to the far side. */
  private record Http(String method, String url, @Nullable String token) {
    Http {
      method = method.toUpperCase(Locale.ROOT);
      token = token == null || token.isBlank() ? null : token;
    }
  }

  /**
   * Where a request was created.
   *
   * @param top the request whose layers it is in
   * @param retries those between it and that request, else its call; innermost first
   */
  public record Origin(
      Engine engine,
      @Nullable Frame frame,
      Call call,
      @Nullable Send top,
      List<RetryAttempt> retries) {
    /** Null outside a write. A client keeps it if it builds a request here and sends it later. */
    public static @Nullable Origin here(Engine engine) {
      Frame frame = Frames.capture();
      Call call = enclosingWrite(frame);
      if (call == null) {
        return null;
      }
      List<RetryAttempt> retries = new ArrayList<>(0);
      for (Frame next = Frame.unclosed(frame);
          next != null && !isSendOrCall(next);
          next = next.parent()) {
        if (next instanceof RetryAttempt attempt) {
          retries.add(attempt);
        }
      }
      return new Origin(engine, frame, call, around(frame), retries);
    }
  }

  private Send(
      Origin origin, String source, Nature declared, @Nullable Http http, boolean keyless) {
    super(origin.frame, null, null);
    this.origin = origin;
    this.source = source;
    this.http = http;
    this.nature = underTop(declared);
    this.derivedKey = http != null && keyless && nature != Nature.HARMLESS ? deriveKey(http) : null;
    announce();
  }

  /** Whether a request that this thread creates now concerns the engine. Cheap: ask it first. */
  public static boolean isInsideWrite() {
    return enclosingWrite(Frames.capture()) != null;
  }

  /** This thread has stopped waiting for something: perhaps for a write that is still under way. */
  public static void waitTimedOut() {
    Call call = enclosingWrite(Frames.capture());
    if (call != null) {
      call.sends().giveUpOnUnanswered();
    }
  }

  static @Nullable Send of(Engine engine, String source, Nature nature) {
    Origin origin = Origin.here(engine);
    return origin == null ? null : new Send(origin, source, nature, null, false);
  }

  static @Nullable Send ofHttp(
      Engine engine, String source, String method, String url, @Nullable String ownKey) {
    return ofHttp(engine, source, method, url, ownKey, Nature.WRITE, null);
  }

  /**
   * An HTTP request of a client that may know more than HTTP says. Null outside a write.
   *
   * @param ownKey the application's {@code Idempotency-Key} header
   * @param known decides, unless it is {@code WRITE}
   * @param token by which the far side knows a repeat, if that is not the header
   */
  public static @Nullable Send ofHttp(
      Engine engine,
      String source,
      String method,
      String url,
      @Nullable String ownKey,
      Nature known,
      @Nullable String token) {
    Origin origin = Origin.here(engine);
    return origin == null ? null : ofHttp(origin, source, method, url, ownKey, known, token);
  }

  /** The same for a request that was created earlier, in a call that may have returned since. */
  public static Send ofHttp(
      Origin origin,
      String source,
      String method,
      String url,
      @Nullable String ownKey,
      Nature known,
      @Nullable String token) {
    Http http = new Http(method, url, ownKey != null ? ownKey : token);
    Nature nature = known != Nature.WRITE ? known : natureOf(origin.engine, http);
    return new Send(origin, source, nature, http, ownKey == null);
  }

  /** Another request that the same client makes on this one's behalf, on whatever thread. */
  Send sibling(String method, String url, @Nullable String ownKey) {
    Http other = new Http(method, url, ownKey);
    return new Send(origin, source, natureOf(origin.engine, other), other, ownKey == null);
  }

  /** The request whose layers the frame runs in. A tool in between stands on its own. */
  static @Nullable Send around(@Nullable Frame from) {
    return innermostSendOrCall(from) instanceof Send send ? send : null;
  }

  static boolean isReading(String method) {
    return READING_METHODS.contains(method.toUpperCase(Locale.ROOT));
  }

  /** The {@code Idempotency-Key} header to add, if any. It is 64 hexadecimal digits. */
  public @Nullable String derivedKey() {
    return derivedKey;
  }

  /**
   * Whether a second sending would be stopped. Check a pooled connection before such a request goes
   * out on it, and do not hedge it. False in observe mode.
   */
  public boolean isGuarded() {
    return mustNotRepeat() && origin.call.tool.enforced();
  }

  /** May be called again for the same sending, when more is known. The last word counts. */
  public void ended(Ending how, @Nullable Throwable failure) {
    if (failure != null) {
      error = new WeakReference<>(failure);
    }
    ending = how;
    Ending overall = how == Ending.ANSWERED ? how : worse(carried, how);
    Send top = origin.top;
    if (top != null) {
      if (nature != Nature.HARMLESS || top.nature == Nature.HARMLESS) {
        top.ended(overall, failure);
      }
    } else if (nature == Nature.HARMLESS) {
      origin.call.sends().forget(this);
    } else {
      origin.call.sends().ended(this, overall);
    }
  }

  /** What a layer below has said about this error, else what its type says. */
  public Ending endingOf(Throwable failure) {
    Ending reported = ending;
    return reported != null && threwAnyOf(Errors.chain(failure))
        ? reported
        : Ending.ofError(failure);
  }

  /** Ask only when the client would send it again. It reports the ending too, and any stop. */
  public boolean mayResend(Ending how, @Nullable Throwable failure) {
    ended(how, failure);
    boolean isCautious = origin.call.tool.kind() == Tool.Kind.UNCLASSIFIED;
    boolean goesOn = how.invitesResend() || (isCautious && how != Ending.LOST) || mayDuplicate();
    if (goesOn) {
      carryOver();
    }
    return goesOn;
  }

  /** For a copy that would go out while the first is unanswered, as in hedging. Reports a stop. */
  public boolean mayDuplicate() {
    if (!mustNotRepeat()) {
      return true;
    }
    Call call = origin.call;
    Stop stop = new Stop(call.attemptForLinks(), Stop.Reason.INSIDE_WRITE);
    origin.engine.telemetry.stopped(stop, source, call.span());
    if (!stop.enforced()) {
      landedEarlier = true;
    }
    return !stop.enforced();
  }

  /** The layers below run next on this thread. Returns what {@link #leaveLayers} takes. */
  public @Nullable Frame enterLayers() {
    return Frames.resume(this);
  }

  public void leaveLayers(@Nullable Frame displaced) {
    Frames.restore(displaced);
  }

  /**
   * After {@link #enterLayers}: the client is done, so tasks that it left behind are not its
   * layers.
   */
  public void close() {
    markClosed();
  }

  /** The request as interceptors have left it. The URL is null if it is as before. */
  void describe(String method, @Nullable String url, @Nullable String ownKey) {
    Http before = http;
    if (before == null) {
      return;
    }
    Http now = new Http(method, url != null ? url : before.url, ownKey);
    if (!now.equals(before)) {
      boolean wasHarmless = nature == Nature.HARMLESS;
      http = now;
      nature = underTop(natureOf(origin.engine, now));
      if (wasHarmless && nature != Nature.HARMLESS) {
        announce();
      }
    }
  }

  /** Another sending begins, and nothing is known of it yet. */
  void beginAgain() {
    carryOver();
    ending = null;
    awaitAnswer();
  }

  /** Whether it is a write, in a tool whose behaviour may be changed. */
  boolean isEnforcedWrite() {
    return nature != Nature.HARMLESS && origin.call.tool.enforced();
  }

  boolean isHarmless() {
    return nature == Nature.HARMLESS;
  }

  /** By its own client. */
  boolean mustNotRepeat() {
    return nature == Nature.WRITE && origin.call.tool.isUnsafeToRepeat();
  }

  /** Whether a retry that creates the request anew could make a duplicate. */
  boolean forbidsRetry() {
    Ending last = ending;
    return (nature == Nature.WRITE || nature == Nature.RESENDS_DEDUPLICATED)
        && (landedEarlier || last == null || !last.invitesResend());
  }

  /** What the far side takes for the same request, if it knows a repeat at all. */
  @Nullable Object identityAtFarSide() {
    Http known = http;
    if (known == null || known.token != null) {
      return known;
    }
    return derivedKey == null ? null : new Http(known.method, known.url, derivedKey);
  }

  @Nullable Frame surroundings() {
    return origin.frame;
  }

  @Nullable Ending ending() {
    return ending;
  }

  boolean threwAnyOf(List<Throwable> chain) {
    return chain.stream().anyMatch(error::refersTo);
  }

  private void announce() {
    origin.retries.forEach(attempt -> attempt.history().sends.created(this));
    awaitAnswer();
  }

  private void awaitAnswer() {
    if (origin.top == null && nature != Nature.HARMLESS) {
      origin.call.sends().began(this);
    }
  }

  private void carryOver() {
    Ending last = ending;
    if (last != null && !last.invitesResend()) {
      landedEarlier = true;
      carried = last.isInDoubt() ? worse(carried, last) : carried;
    }
  }

  private Nature underTop(Nature declared) {
    Send top = origin.top;
    return top == null || declared == Nature.HARMLESS || top.nature == Nature.WRITE
        ? declared
        : top.nature;
  }

  /** The layers below share the top one's key, so that its re-sends have the same. */
  private @Nullable String deriveKey(Http request) {
    Send top = origin.top;
    if (top != null) {
      Http above = top.http;
      return above != null && above.method.equals(request.method) ? top.derivedKey : null;
    }
    Call call = origin.call;
    return call.tool.kind() == Tool.Kind.IDEMPOTENT && call.tool.enforced()
        ? call.sends().keys.derive(call, request.method, request.url, origin.retries)
        : null;
  }

  private static Ending worse(@Nullable Ending doubt, Ending now) {
    return doubt == null || now == Ending.LOST ? now : doubt;
  }

  private static Nature natureOf(Engine engine, Http http) {
    if (isReading(http.method) || engine.settings.readOnlyUrls().matches(http.url)) {
      return Nature.HARMLESS;
    }
    return http.token == null ? Nature.WRITE : Nature.SELF_DEDUPLICATING;
  }

  /** A request may outlive its call, and its layers still belong to that. */
  private static @Nullable Call enclosingWrite(@Nullable Frame from) {
    Frame frame = innermostSendOrCall(from);
    if (frame instanceof Send send) {
      return send.origin.call;
    }
    return frame instanceof Call call && call.tool.isWrite() ? call : null;
  }

  private static @Nullable Frame innermostSendOrCall(@Nullable Frame from) {
    Frame frame = Frame.unclosed(from);
    while (frame != null && !isSendOrCall(frame)) {
      frame = frame.parent();
    }
    return frame;
  }

  private static boolean isSendOrCall(Frame frame) {
    return frame instanceof Call || frame instanceof Send;
  }
}
