package dev.holdfire.agent.engine.send;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.SendNature;
import dev.holdfire.agent.engine.model.Telemetry;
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
    Call call = Send.enclosingWrite(Frames.current());
    if (call == null) {
      return null;
    }
    Frame frame = Frames.capture();
    Frame boundary = Send.innermostSendOrCall(frame);
    List<SendHistory> retries = new ArrayList<>(0);
    for (Frame next = Frame.unclosed(frame);
        next != null && next != boundary;
        next = next.parent()) {
      if (next instanceof SendHistory.Keeper retry) {
        retries.add(retry.sends());
      }
    }
    return new SendContext(settings, telemetry, frame, call, Send.around(frame), retries);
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

  /** What the client knows of the request counts. {@code WRITE} leaves it to the method and URL. */
  SendNature natureOf(HttpTarget http, SendNature known) {
    return known != SendNature.WRITE ? known : natureOf(http);
  }

  SendNature natureOf(HttpTarget http) {
    boolean isRead = settings.readOnlyUrls().matches(http.url()) || fetchesToken(http);
    return Resends.natureOf(http.method(), isRead, http.token() != null);
  }

  /** Whoever gives a request an idempotency key means it for a write. */
  private boolean fetchesToken(HttpTarget http) {
    return http.method().equals("POST")
        && http.token() == null
        && !settings.switchedOff().contains(IntegrationName.CREDENTIALS)
        && (TokenEndpoints.looksLikeOne(http.url()) || TokenUrls.contains(http.url()));
  }
}
