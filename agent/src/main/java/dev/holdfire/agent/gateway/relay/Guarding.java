package dev.holdfire.agent.gateway.relay;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.Engine;
import dev.holdfire.agent.engine.frame.Callers;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.served.Problem;
import dev.holdfire.agent.engine.served.ServedRequest;
import dev.holdfire.agent.engine.served.Serving;
import dev.holdfire.agent.engine.turn.RelayedCall;
import dev.holdfire.agent.engine.turn.Turn;
import dev.holdfire.agent.gateway.wire.Headers;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.SpanRef;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What all the sessions of a gateway share, and where their tool calls are put to the engine. */
public final class Guarding {
  private static final Pattern TRACE_PARENT =
      Pattern.compile(
          "(?!ff)[0-9a-f]{2}-(?!0{32})([0-9a-f]{16})([0-9a-f]{16})-(?!0{16})([0-9a-f]{16})-[0-9a-f]{2}(-.*)?");

  final Catalog catalog = new Catalog();
  final Options options;
  private final Settings settings;
  private final Supplier<Engine> engine;
  private final Set<ToolCall> writes = new HashSet<>();

  /**
   * What the command line says.
   *
   * @param server tells this server from others in the ledger
   * @param finishesWrites whether the cancellation of a write is kept from the server
   * @param hasManyCallers whether credentials tell callers apart
   */
  public record Options(String server, boolean finishesWrites, boolean hasManyCallers) {}

  /** Within which failures are counted. Hosts without a session count each request alone. */
  final class Session {
    private final boolean isOneHost;
    private @Nullable Turn turn;

    private Session(boolean isOneHost) {
      this.isOneHost = isOneHost;
    }

    private synchronized Turn turn() {
      if (turn == null || !isOneHost) {
        turn = engine.get().agents().relayedSession();
      }
      return turn;
    }
  }

  /** The engine may still be starting, since only a tool call needs it. */
  public Guarding(Settings settings, Supplier<Engine> engine, Options options) {
    this.settings = settings;
    this.engine = engine;
    this.options = options;
  }

  /** One text for each set of credentials, the empty one included, from which none can be read. */
  public static String callerOf(Headers headers) {
    return "credentials " + Digest.of(headers.credentials());
  }

  boolean isOn() {
    return settings.mode() != Settings.Mode.OFF;
  }

  Session newSession(boolean isOneHost) {
    return new Session(isOneHost);
  }

  /** By the user's rules, and else by the server's hints. */
  Tool.Kind kindOf(String tool, Catalog.Listed listed) {
    return RelayedCall.kindOf(settings, tool, listed.hinted());
  }

  /** Notes a write until {@link #left}, and returns the identical ones that are under way. */
  List<ToolCall> entered(ToolCall write) {
    synchronized (writes) {
      List<ToolCall> twins = writes.stream().filter(write::looksLike).toList();
      writes.add(write);
      return twins;
    }
  }

  void left(ToolCall write) {
    synchronized (writes) {
      writes.remove(write);
    }
  }

  /**
   * It may block, while an earlier call ends or a probe is asked.
   *
   * @param twins the identical calls that are under way in this gateway
   */
  Admitted admit(ToolCall call, Catalog.Listed listed, List<ToolCall> twins) {
    Message request = call.request;
    String tool = Catalog.nameIn(request);
    Session session = call.relay.session;
    boolean isBesideAnotherHost =
        guardsOnlyItsSession(tool, listed)
            && !twins.isEmpty()
            && twins.stream()
                .allMatch(
                    twin ->
                        twin.isHeeded() && (twin.relay.session != session || !session.isOneHost));
    String caller = options.hasManyCallers ? callerOf(call.headers) : null;
    Frame signedIn = caller == null ? null : Callers.signedIn(null, () -> caller);
    IncomingCall incoming = new IncomingCall(request, call.headers);
    Serving serving = engine.get().serving();
    ServedRequest served = serving.begin(signedIn, incoming, incoming.key());
    RelayedCall.Request asked =
        new RelayedCall.Request(
            options.server,
            tool,
            listed.hinted(),
            request.params().get("arguments").isNullOrAbsent()
                ? ""
                : request.params().get("arguments").toString(),
            request.meta().isObject() ? request.meta().toString() : "",
            parentOf(request, call.headers),
            new Probe(call, listed));
    Turn turn = isBesideAnotherHost ? engine.get().agents().session(null) : session.turn();
    return new Admitted(
        RelayedCall.begin(turn, served == null ? signedIn : served.frame(), asked), served);
  }

  /** The engine's decision, and the run of a request that a key has opened around it. */
  record Admitted(RelayedCall attempt, @Nullable ServedRequest served) {
    void endRequest(boolean isSuccess) {
      if (served != null) {
        served.end(isSuccess);
      }
    }
  }

  @Nullable Problem problemOf(RuntimeException refusal) {
    return engine.get().serving().problemOf(refusal);
  }

  /** An unclassified tool may be a read, which two hosts may well want at the same time. */
  private boolean guardsOnlyItsSession(String tool, Catalog.Listed listed) {
    return options.hasManyCallers && kindOf(tool, listed) == Tool.Kind.UNCLASSIFIED;
  }

  private static @Nullable SpanRef parentOf(Message request, Headers headers) {
    String given = request.meta().get("traceparent").asText();
    String text = given != null ? given : headers.get("traceparent");
    if (text == null) {
      return null;
    }
    Matcher parts = TRACE_PARENT.matcher(text);
    return parts.matches()
        ? new SpanRef(
            HexFormat.fromHexDigitsToLong(parts.group(1)),
            HexFormat.fromHexDigitsToLong(parts.group(2)),
            HexFormat.fromHexDigitsToLong(parts.group(3)))
        : null;
  }
}
