package dev.holdfire.agent.engine;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Locale;
import java.util.Set;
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

  private final Engine engine;
  private final Call call;
  private final String source;
  private final Nature nature;
  private final @Nullable Send top;
  private final @Nullable String derivedKey;

  /** What the far side takes for the same request. */
  private final Object sameRequest;

  private final List<RetryAttempt> retries;
  private volatile @Nullable Ending ending;
  private volatile boolean mayHaveLanded;
  private volatile WeakReference<@Nullable Throwable> error = new WeakReference<>(null);

  public enum Nature {
    WRITE,
    /** A read or model inference. */
    HARMLESS,
    /** A write with a token that makes the far side apply it once. */
    SELF_DEDUPLICATING
  }

  /** How one sending of a request ended. */
  public enum Ending {
    ANSWERED,
    /** The far side read it and said no, as with most 4xx statuses. */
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
      return Errors.failedBeforeSending(error) ? NEVER_SENT : LOST;
    }

    boolean isInDoubt() {
      return this == SERVER_ERROR || this == LOST;
    }

    boolean changedNothing() {
      return this == REJECTED || this == TURNED_AWAY || this == NEVER_SENT;
    }
  }

  /** An HTTP request as policy needs it. The key is its {@code Idempotency-Key} header. */
  private record Http(String method, String url, @Nullable String key) {}

  private Send(Engine engine, Call call, String source, Nature declared, @Nullable Http http) {
    super(Frames.capture(), null, null);
    this.engine = engine;
    this.call = call;
    this.source = source;
    this.top = around(this.parent());
    this.retries = RetryAttempt.between(this, top != null ? top : call);
    boolean needsKey = declared == Nature.WRITE && call.tool.kind() == Tool.Kind.IDEMPOTENT;
    if (top != null) {
      this.nature =
          declared == Nature.HARMLESS || top.nature == Nature.WRITE ? declared : top.nature;
      // A header that appears below the layer that signs would break the signature.
      this.derivedKey = null;
    } else {
      this.nature = declared;
      this.derivedKey =
          needsKey && http != null && call.tool.enforced()
              ? call.sends().derivedKey(call.key(), http.method, http.url, retries)
              : null;
    }
    this.sameRequest =
        http == null || (http.key == null && derivedKey == null)
            ? new Object()
            : new Http(http.method, http.url, http.key != null ? http.key : derivedKey);
    retries.forEach(attempt -> attempt.sends.created(this));
  }

  /** Whether a request that this thread creates now concerns the engine. Cheap: ask it first. */
  public static boolean isInsideWrite() {
    return enclosingWrite() != null;
  }

  static @Nullable Send of(Engine engine, String source, Nature nature) {
    Call call = enclosingWrite();
    return call == null ? null : new Send(engine, call, source, nature, null);
  }

  static @Nullable Send ofHttp(
      Engine engine, String source, String method, String url, @Nullable String ownKey) {
    Call call = enclosingWrite();
    if (call == null) {
      return null;
    }
    String verb = method.toUpperCase(Locale.ROOT);
    Nature nature;
    if (READING_METHODS.contains(verb) || engine.settings.readOnlyUrls().matches(url)) {
      nature = Nature.HARMLESS;
    } else {
      nature = ownKey == null || ownKey.isBlank() ? Nature.WRITE : Nature.SELF_DEDUPLICATING;
    }
    return new Send(engine, call, source, nature, new Http(verb, url, ownKey));
  }

  /** The request whose layers the frame runs in. A tool in between stands on its own. */
  static @Nullable Send around(@Nullable Frame from) {
    for (Frame frame = Frame.unclosed(from);
        frame != null && !(frame instanceof Call);
        frame = frame.parent()) {
      if (frame instanceof Send send) {
        return send;
      }
    }
    return null;
  }

  private static @Nullable Call enclosingWrite() {
    Call call = Frame.nearest(Call.class, Frames.capture());
    return call != null && call.tool.isWrite() ? call : null;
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
    return mustNotRepeat() && call.tool.enforced();
  }

  /** May be called again for the same sending, when more is known. The last word counts. */
  public void ended(Ending how, @Nullable Throwable failure) {
    if (failure != null) {
      error = new WeakReference<>(failure);
    }
    ending = how;
    mayHaveLanded |= how == Ending.ANSWERED;
    if (top != null) {
      if (nature != Nature.HARMLESS || top.nature == Nature.HARMLESS) {
        top.ended(how, failure);
      }
    } else if (nature != Nature.HARMLESS) {
      call.sends().ended(sameRequest, how);
    }
  }

  /** Ask only when the client would send it again. It reports the ending too, and any stop. */
  public boolean mayResend(Ending how, @Nullable Throwable failure) {
    ended(how, failure);
    boolean isCautious = call.tool.kind() == Tool.Kind.UNCLASSIFIED;
    if (how.changedNothing() || (isCautious && how != Ending.LOST)) {
      return true;
    }
    return mayDuplicate();
  }

  /** For a copy that would go out while the first is unanswered, as in hedging. Reports a stop. */
  public boolean mayDuplicate() {
    if (!mustNotRepeat()) {
      return true;
    }
    Stop stop = new Stop(call.attemptForLinks(), Stop.Reason.INSIDE_WRITE);
    engine.telemetry.stopped(stop, source, call.span());
    mayHaveLanded = true;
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

  boolean mustNotRepeat() {
    return nature == Nature.WRITE && call.tool.isUnsafeToRepeat();
  }

  /** One that has not ended may be on its way. */
  boolean mayHaveLanded() {
    Ending last = ending;
    return mayHaveLanded || last == null || !last.changedNothing();
  }

  @Nullable Ending ending() {
    return ending;
  }

  boolean threwAnyOf(List<Throwable> chain) {
    return chain.stream().anyMatch(error::refersTo);
  }
}
