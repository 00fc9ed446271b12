package dev.holdfire.agent.engine.served;

import dev.holdfire.agent.config.ScopeFrom;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.frame.Caller;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Requester;
import dev.holdfire.agent.engine.model.Explanations;
import dev.holdfire.agent.engine.model.Wire;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where servers report their requests, and ask how to answer an error. */
public final class Serving {
  /** A guarded caller's key, which is the same whichever host it is sent to. */
  public static final String KEY_HEADER = Wire.HOLDFIRE_KEY;

  public static final String INVOCATION_HEADER = Wire.INVOCATION_ID;

  private final List<String> keyHeaders;
  private final List<ScopeFrom> scopeHeaders;
  private final Explanations explanations;
  private final long keep;

  public Serving(Settings settings, Explanations explanations, long keep) {
    List<String> named = settings.requestHeaders();
    this.keyHeaders =
        named.isEmpty() ? named : Stream.concat(Stream.of(KEY_HEADER), named.stream()).toList();
    this.scopeHeaders =
        settings.scopeSources().stream()
            .filter(from -> from.source() == ScopeFrom.Source.HEADER)
            .toList();
    this.explanations = explanations;
    this.keep = keep;
  }

  /** False if {@code request-headers} is empty, which turns keys off for every protocol. */
  public boolean takesKeys() {
    return !keyHeaders.isEmpty();
  }

  /** An HTTP request begins. Null if it has neither a key nor a scope. */
  public @Nullable ServedRequest beginHttp(Incoming request) {
    boolean mayWrite =
        switch (request.method()) {
          case "POST", "PUT", "PATCH", "DELETE" -> true;
          default -> false;
        };
    if (!mayWrite) {
      return begin(null, request, null);
    }
    Caller caller =
        takesKeys() && McpIncoming.mayBeCarriedBy(request)
            ? McpIncoming.callerWith(Credentials.of(request))
            : Caller.NOBODY;
    return begin(null, caller, request, keyInHeaders(request));
  }

  /** A request of any protocol begins. Null if it has neither a key nor a scope. */
  public @Nullable ServedRequest begin(
      @Nullable Frame parent, Incoming request, @Nullable RequestKey key) {
    return begin(parent, Frame.callerOf(parent), request, key);
  }

  private @Nullable ServedRequest begin(
      @Nullable Frame parent, Caller known, Incoming request, @Nullable RequestKey key) {
    Caller caller = known;
    for (int i = 0; i < scopeHeaders.size(); i++) {
      ScopeFrom from = scopeHeaders.get(i);
      String tenant = String.join(",", request.header(from.key())).strip();
      caller = caller.withDefault(from, tenant.isEmpty() ? null : tenant);
    }
    Requester requester = key == null || !takesKeys() ? null : requesterOf(request, key);
    return requester == null && caller == Frame.callerOf(parent)
        ? null
        : new ServedRequest(parent, caller, requester, keep);
  }

  /** The key in the first of the headers that has one. */
  public @Nullable RequestKey keyInHeaders(Incoming request) {
    for (int i = 0; i < keyHeaders.size(); i++) {
      List<String> values = request.header(keyHeaders.get(i));
      RequestKey key = values.isEmpty() ? null : RequestKey.ofHeader(keyHeaders.get(i), values);
      if (key != null) {
        return key;
      }
    }
    return null;
  }

  /** The answer to an error that is, or was caused by, an exception of Holdfire's. Else null. */
  public @Nullable Problem problemOf(@Nullable Throwable error) {
    return Problems.of(error, explanations);
  }

  private static Requester requesterOf(Incoming request, RequestKey key) {
    Requester requester =
        new Requester(
            request.method(), request.path(), key.text(), key.fault(), new Asked(request));
    if (!request.keepsHeaders()) {
      requester.readHeaders();
    }
    return requester;
  }

  private record Asked(Incoming request) implements Requester.Server {
    @Override
    public Requester.Headers headers() {
      List<String> ids = request.header(INVOCATION_HEADER);
      return new Requester.Headers(
          ids.isEmpty() ? null : Problems.asId(ids.get(0).strip()), Credentials.of(request));
    }

    @Override
    public @Nullable String principal() {
      return request.principal();
    }
  }
}
