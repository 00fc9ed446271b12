package dev.holdfire.agent.gateway.host;

import dev.holdfire.agent.gateway.relay.Relay;
import dev.holdfire.agent.gateway.wire.Headers;
import dev.holdfire.agent.gateway.wire.Message;
import java.util.List;

/** Finds the session of each HTTP request, and so its server. */
public interface Sessions {
  /** The path of the endpoint, besides {@code /mcp}. */
  String path();

  void post(Message message, Headers headers, HttpReply reply);

  /** A request with no message, such as a GET or a DELETE. */
  void other(String method, Headers headers, HttpReply reply);

  /** The relays of all sessions that are known. */
  List<Relay> relays();
}
