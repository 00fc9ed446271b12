package dev.holdfire.agent.integration.client.http.urlconnection;

import dev.holdfire.agent.engine.send.HttpSend;
import dev.holdfire.agent.engine.send.SendFrames;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.client.http.IdleSockets;
import dev.holdfire.agent.integration.client.http.Members;
import dev.holdfire.agent.integration.client.http.Sends;
import java.io.IOException;
import java.net.HttpRetryException;
import java.net.HttpURLConnection;
import java.net.Socket;
import java.net.SocketException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The handlers of the hooks. Each returns what its advice needs, or null. */
final class Connections {
  private Connections() {}

  static @Nullable Object connects(Object connection) {
    return Sends.bind(sendOf((HttpURLConnection) connection));
  }

  /** Also runs whenever the application looks at an answer that it already has. */
  static @Nullable Object exchanges(Object connection, @Nullable Object isSent) {
    if (!Objects.equals(isSent, true)) {
      return connects(connection);
    }
    HttpSend send = Sends.of(connection);
    if (send != null) {
      SentBody.finish(connection);
    }
    return Sends.bind(send);
  }

  static @Nullable Object leaves(@Nullable Object earlier) {
    return Sends.unbind(earlier);
  }

  /** Returns the error to throw, if the request must not be sent. */
  static @Nullable Object writes(Object owner, @Nullable Object headers) {
    HttpURLConnection connection = (HttpURLConnection) owner;
    HttpSend send = sendOf(connection);
    if (send != null) {
      try {
        SentBody.announce(connection, send, key(connection));
      } catch (IOException refusal) {
        return refusal;
      }
      // The public setter refuses once it is connected.
      send.sending(connection.getRequestMethod(), key(connection))
          .forEach(
              (name, value) -> Members.call(Objects.requireNonNull(headers), "set", name, value));
    }
    return null;
  }

  static @Nullable Object answered(Object connection, @Nullable Object status) {
    HttpSend send = Sends.of(connection);
    if (send != null && status instanceof Integer code) {
      // The public getter would begin the exchange again.
      Object headers = Objects.requireNonNull(Classes.readField(connection, "responses"));
      send.answered(code, (String) Members.call(headers, "findValue", HttpSend.REFUSAL_HEADER));
    }
    return null;
  }

  /** Without a connection, it is this thread's request that fails. */
  static @Nullable Object fails(Object error, @Nullable Object connection) {
    HttpSend send = connection == null ? Sends.current() : Sends.of(connection);
    if (send != null && error instanceof HttpRetryException unfollowed) {
      send.answered(unfollowed.responseCode(), null);
    } else if (send != null) {
      send.failed((Throwable) error);
    }
    return null;
  }

  /** Returns the error that the client gives when it does not send again, if it must not. */
  static @Nullable Object reopens() {
    HttpSend send = Sends.current();
    if (send == null) {
      return null;
    }
    if (send.error() == null) {
      send.failed(new SocketException("Unexpected end of file from server"));
    }
    return send.mayResend() ? null : send.error() instanceof IOException io ? io : send.refusal();
  }

  /** Returns the pooled client, closed, if a write is next and the server has ended it. */
  static @Nullable Object isDead(Object client) {
    if (!Sends.needsLiveConnection()
        || !(Classes.readField(client, "serverSocket") instanceof Socket socket)
        || IdleSockets.isQuiet(socket)) {
      return null;
    }
    Members.call(client, "closeServer");
    return client;
  }

  private static @Nullable HttpSend sendOf(HttpURLConnection connection) {
    HttpSend send = Sends.of(connection);
    if (send != null || !SendFrames.isInsideWrite()) {
      return send;
    }
    // Opening the output turns a GET into a POST.
    String method = connection.getRequestMethod();
    send =
        Installed.engine()
            .clients()
            .http(
                "httpurlconnection",
                method.equals("GET") && connection.getDoOutput() ? "POST" : method,
                connection.getURL().toString(),
                key(connection));
    Sends.tag(connection, send);
    return send;
  }

  private static @Nullable String key(HttpURLConnection connection) {
    return connection.getRequestProperty(HttpSend.KEY_HEADER);
  }
}
