package dev.holdfire.agent.gateway.host;

import dev.holdfire.agent.gateway.relay.Guarding;
import dev.holdfire.agent.gateway.relay.Relay;
import dev.holdfire.agent.gateway.server.UrlProxy;
import dev.holdfire.agent.gateway.server.UrlServer;
import dev.holdfire.agent.gateway.wire.Headers;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.Reply;
import dev.holdfire.agent.identity.Digest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The sessions of a server at a URL. The server keeps them, and every request goes to it. */
public final class ProxiedSessions implements Sessions {
  /** A session that is pushed out loses only its failure counts and the host's capabilities. */
  private static final int MAX_KNOWN = 10_000;

  private final Guarding guarding;
  private final UrlServer server;
  private final Map<String, Relay> known = new LinkedHashMap<>(16, 0.75f, true);

  public ProxiedSessions(Guarding guarding, UrlServer server) {
    this.guarding = guarding;
    this.server = server;
  }

  @Override
  public String path() {
    return server.path();
  }

  @Override
  public void post(Message message, Headers headers, HttpReply reply) {
    // The gateway may answer a tool call itself, and then the server cannot check its headers.
    if (message.is(Message.CALL) && reply.refuseMismatch(message, headers)) {
      return;
    }
    if (message.is(Message.INITIALIZE)) {
      reply.whenHeadIsKnown(
          head ->
              relayOf(headers.with(Headers.SESSION, head.headers().get(Headers.SESSION)))
                  .introduce(message));
    }
    relayOf(headers).fromHost(message, headers, reply);
  }

  @Override
  public void other(String method, Headers headers, HttpReply reply) {
    Relay relay = relayOf(headers);
    if (method.equals("DELETE") && headers.get(Headers.SESSION) != null) {
      relay.hostLeft();
      forget(headers);
    }
    reply.whenClosed(server.open(method, headers, relay.streamTo(reply)));
  }

  @Override
  public synchronized List<Relay> relays() {
    return List.copyOf(known.values());
  }

  private synchronized Relay relayOf(Headers headers) {
    boolean hasSession = headers.get(Headers.SESSION) != null;
    Relay relay =
        known.computeIfAbsent(
            keyOf(headers),
            key -> new Relay(guarding, new UrlProxy(server), Reply.NOBODY, hasSession));
    if (known.size() > MAX_KNOWN) {
      known.remove(known.keySet().iterator().next());
    }
    return relay;
  }

  private synchronized void forget(Headers headers) {
    known.remove(keyOf(headers));
  }

  private static String keyOf(Headers headers) {
    String session = headers.get(Headers.SESSION);
    return session != null ? "session " + Digest.of(session) : Guarding.callerOf(headers);
  }
}
