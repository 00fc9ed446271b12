package dev.holdfire.agent.engine.turn;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.evidence.CallSends;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.BoundedMap;
import dev.holdfire.agent.engine.model.SendOutcome;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.model.Wire;
import dev.holdfire.agent.engine.send.Clients;
import dev.holdfire.agent.engine.send.HttpSend;
import dev.holdfire.agent.engine.send.Send;
import dev.holdfire.agent.engine.send.SendFrames;
import dev.holdfire.agent.engine.send.SendHistory;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.identity.Digest;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A {@code tools/call} that the body of an idempotent tool makes. Like an HTTP write there, it is
 * one of that tool's requests: it carries a derived key, and every attempt may send it.
 */
public final class McpSend implements CallSends.SentWrite {
  /** For each idempotent call, its MCP calls that have not succeeded, by what they asked for. */
  private static final WeakIdentityMap<Call, Map<Digest, Failed>> FAILED = new WeakIdentityMap<>();

  private final CallSends sends;
  private final HttpSend http;
  private final Send send;
  private final Map<String, String> meta;
  private final Runnable noteFailure;
  private volatile boolean isCallOfItsOwn;

  /** The attempt is the identity of the innermost retry's attempt around it, if there is one. */
  private record Failed(String key, Object attempt) {}

  private McpSend(Call outer, HttpSend http, String key, Runnable noteFailure) {
    this.sends = outer.observations().sends();
    this.http = http;
    this.send = http.layered();
    this.meta = Map.of(Wire.META_KEY, key, Wire.META_INVOCATION, outer.id().toString());
    this.noteFailure = noteFailure;
  }

  /**
   * Null unless this thread is in the body of an idempotent tool that sends keys. A loop there that
   * repeats a failed call gets that call's key again.
   */
  static @Nullable McpSend here(
      Clients clients, String server, String tool, Supplier<Object> arguments) {
    Frame frame = Frames.current();
    Call outer = Call.nearestTo(frame);
    if (outer == null || !sendsKeys(outer) || SendFrames.around(frame) != null) {
      return null;
    }
    Map<Digest, Failed> failed =
        FAILED.computeIfAbsent(outer, () -> Collections.synchronizedMap(new BoundedMap<>()));
    Digest asked = Digest.of(server, tool, arguments.get());
    Object attempt =
        Digest.identityOf(
            Objects.requireNonNullElse(Frame.nearest(SendHistory.Keeper.class, frame), outer));
    Failed earlier = failed.remove(asked);
    // Such a repeat takes no number, or later calls would have other keys than in other attempts.
    String keptKey = earlier != null && earlier.attempt.equals(attempt) ? earlier.key : null;
    // Digests keep the names from being taken for those of a read or a token's endpoint.
    String url = "mcp://" + Digest.of(server) + "/" + Digest.of(tool);
    HttpSend http = clients.http("mcp", "POST", url, keptKey);
    if (http == null) {
      return null;
    }
    String key =
        earlier != null ? earlier.key : http.layered().headers(null).get(Wire.HOLDFIRE_KEY);
    return key == null
        ? null
        : new McpSend(outer, http, key, () -> failed.put(asked, new Failed(key, attempt)));
  }

  /** What an MCP tool that is idempotent itself adds to {@code _meta}. Any other adds nothing. */
  static Map<String, String> metaOf(Call call) {
    if (!sendsKeys(call)) {
      return Map.of();
    }
    String key = Digest.of(call.scope(), call.tool().id(), call.key()).toString();
    return Map.of(Wire.META_KEY, key, Wire.META_INVOCATION, call.id().toString());
  }

  /** The application's {@code _meta} with Holdfire's entries. A key of its own is left alone. */
  public static Map<String, Object> merged(@Nullable Map<String, ?> own, Map<String, String> ids) {
    Map<String, Object> all = new HashMap<>(ids);
    if (own != null) {
      all.putAll(own);
    }
    all.put(Wire.META_INVOCATION, ids.get(Wire.META_INVOCATION));
    return all;
  }

  Map<String, String> meta() {
    return meta;
  }

  /** The MCP tool is guarded as a call of its own, which takes the key and has the outcome. */
  void becomeCall() {
    send.ended(SendOutcome.NEVER_SENT, null);
    isCallOfItsOwn = true;
  }

  /** The frame in which the transport's requests are its layers. */
  public Frame layers() {
    return send;
  }

  public void ended(SendOutcome how) {
    if (!isCallOfItsOwn) {
      if (how.invitesResend()) {
        // The error came in the body of a 200.
        send.answerMeant(how);
      }
      send.ended(how, null);
    }
    finish(how);
  }

  /**
   * The client has failed with no answer. Returns whether the transport shows that none was lost.
   *
   * @param isOver false if the transport may still send it
   */
  public boolean failed(Throwable error, boolean isOver) {
    if (!isOver || isCallOfItsOwn) {
      ended(SendOutcome.LOST);
      return false;
    }
    http.layersEnded(0, error);
    http.failed(error);
    finish(http.isInDoubt() ? SendOutcome.LOST : SendOutcome.UNPROVEN);
    return !http.isInDoubt();
  }

  @Override
  public Object identityAtFarSide() {
    return meta;
  }

  /**
   * The doubt is kept apart from the transport's, whose late 200 or 202 would lift it. What the
   * client sends from here on, such as a cancellation, is no part of the call.
   */
  private void finish(SendOutcome how) {
    if (how != SendOutcome.ANSWERED) {
      noteFailure.run();
    }
    if (!isCallOfItsOwn) {
      sends.ended(this, how);
    }
    send.close();
  }

  private static boolean sendsKeys(Call call) {
    return call.tool().kind() == Tool.Kind.IDEMPOTENT && call.tool().enforced();
  }
}
