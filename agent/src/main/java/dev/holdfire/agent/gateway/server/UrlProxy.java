package dev.holdfire.agent.gateway.server;

import dev.holdfire.agent.gateway.wire.Headers;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.Receiver;
import dev.holdfire.agent.gateway.wire.Server;

/** A server at a URL, for hosts that speak HTTP themselves and so keep their own sessions. */
public record UrlProxy(UrlServer server) implements Server {
  @Override
  public Runnable send(Message message, Headers headers, Receiver receiver) {
    boolean mayBeResumed = message.isRequest() && !message.isStateless();
    return server.send(message, headers, mayBeResumed ? new Resumable(receiver) : receiver);
  }

  @Override
  public boolean hasStreams() {
    return true;
  }
}
