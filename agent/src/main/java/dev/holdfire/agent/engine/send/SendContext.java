package dev.holdfire.agent.engine.send;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.SendNature;
import dev.holdfire.agent.engine.model.Stop;
import dev.holdfire.agent.engine.model.Telemetry;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.policy.Resends;
import dev.holdfire.agent.engine.policy.TokenEndpoints;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a request was created. A client keeps it if it builds a request here and sends it later.
 */
public final class SendContext {
  final Settings settings;
  final Telemetry telemetry;
  final @Nullable Frame frame;
  final Call call;

  /** The request whose layers this is in. */
  final @Nullable Send top;

  /** Of the retries between here and that request, or else the call; innermost first. */
  final List<SendHistory> retries;

  private SendContext(
      Settings settings,
      Telemetry telemetry,
      @Nullable Frame frame,
      Call call,
      @Nullable Send top,
      List<SendHistory> retries) {
    this.settings = settings;
    this.telemetry = telemetry;
    this.frame = frame;
    this.call = call;
    this.top = top;
    this.retries = retries;
  }

  /** Null outside a write. */
  static @Nullable SendContext here(Settings settings, Telemetry telemetry) {
    Call call = SendFrames.enclosingWrite(Frames.current());
    if (call == null) {
      return null;
    }
    Frame frame = Frames.capture();
    Frame boundary = SendFrames.innermostSendOrCall(frame);
    List<SendHistory> retries = new ArrayList<>(0);
    for (Frame next = Frame.unclosed(frame);
        next != null && next != boundary;
        next = next.parent()) {
      if (next instanceof SendHistory.Keeper retry) {
        retries.add(retry.sends());
      }
    }
    return new SendContext(settings, telemetry, frame, call, SendFrames.around(frame), retries);
  }

  /**
   * An HTTP request that was created here, in a call that may have returned since.
   *
   * @param key its {@code Idempotency-Key} header
   */
  public Send request(
      String source, String method, String url, @Nullable String key, Operation operation) {
    String ownKey = unlessReplaced(key);
    HttpTarget http = new HttpTarget(method, url, ownKey != null ? ownKey : operation.token());
    SendNature nature =
        operation.nature() == SendNature.WRITE ? natureOf(http) : operation.nature();
    return new Send(
        operation.isOfService() ? forKnown(nature) : this, source, nature, http, ownKey == null);
  }

  /** A request that its client knows for a write is no layer of a read or of a model's call. */
  SendContext forKnown(SendNature nature) {
    if (nature == SendNature.HARMLESS || top == null || !top.isHarmless()) {
      return this;
    }
    SendContext outer = top.releaseWrite().forKnown(nature);
    List<SendHistory> all = new ArrayList<>(retries);
    all.addAll(outer.retries);
    return new SendContext(settings, telemetry, frame, call, outer.top, all);
  }

  void reportStop(String source) {
    Stop stop = new Stop(call.attemptForLinks(), Stop.Reason.INSIDE_WRITE);
    telemetry.stopped(stop, source, call.span());
  }

  void reportDuplicate(String source) {
    telemetry.duplicateSent(call.attemptForLinks(), source);
  }

  /** Whether a retry around both has made the two in different attempts. */
  boolean isAnotherAttemptOf(SendContext other) {
    return retries.stream().anyMatch(own -> other.retries.stream().anyMatch(own::isOtherAttempt));
  }

  boolean derivesKeys() {
    return call.tool().kind() == Tool.Kind.IDEMPOTENT && call.tool().enforced();
  }

  /** Null for a random key that the derived one replaces, since no other attempt would have it. */
  @Nullable String unlessReplaced(@Nullable String key) {
    return derivesKeys() && DrawnKeys.contains(call, key) ? null : key;
  }

  SendNature natureOf(HttpTarget http) {
    boolean isRead = settings.readOnlyUrls().matches(http.url()) || fetchesToken(http);
    SendNature nature = Resends.natureOf(http.method(), isRead, http.token() != null);
    return nature == SendNature.SELF_DEDUPLICATING && DrawnKeys.contains(call, http.token())
        ? SendNature.RESENDS_DEDUPLICATED
        : nature;
  }

  /** Whoever gives a request an idempotency key means it for a write. */
  private boolean fetchesToken(HttpTarget http) {
    return http.method().equals("POST")
        && http.token() == null
        && !settings.switchedOff().contains(IntegrationName.CREDENTIALS)
        && (TokenEndpoints.looksLikeOne(http.url()) || TokenUrls.contains(http.url()));
  }
}
