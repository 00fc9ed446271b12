package dev.holdfire.agent.integration.client.http.urlconnection;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.holdfire.agent.engine.send.HttpBody;
import dev.holdfire.agent.engine.send.HttpSend;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.client.http.Members;
import dev.holdfire.agent.integration.client.http.Sends;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The body of a connection. In streaming mode the head would go out before the application has
 * written any of it, so both are kept back while the request may be a repeat.
 */
final class SentBody {
  /** By the request's head. A value that referred to the connection would keep its key alive. */
  private static final WeakIdentityMap<Object, SentBody> STREAMED = new WeakIdentityMap<>();

  private final HttpSend send;
  private final HttpBody body;
  private @Nullable ByteArrayOutputStream held;
  private boolean isRefused;

  private SentBody(HttpSend send, HttpBody body, boolean mayWait) {
    this.send = send;
    this.body = body;
    this.held = mayWait && body.holdBack() ? new ByteArrayOutputStream() : null;
  }

  /** Throws if the request must not be sent. */
  static void announce(HttpURLConnection connection, HttpSend send, @Nullable String key)
      throws IOException {
    String method = connection.getRequestMethod();
    if (!send.comparesBody(method)) {
      return;
    }
    // A connection that is bound is being asked for its answer, and nobody will write to it.
    if (Objects.equals(Members.call(connection, "streaming"), true) && Sends.current() != send) {
      long length =
          Math.max(
              (int) Members.read(connection, "fixedContentLength"),
              (long) Members.read(connection, "fixedContentLengthLong"));
      HttpBody body = HttpBody.passing(length);
      send.carries(method, key, body);
      boolean mayWait = connection.getRequestProperty("Expect") == null;
      STREAMED.put(headOf(connection), new SentBody(send, body, mayWait));
      return;
    }
    try {
      send.carries(
          method,
          key,
          Members.find(connection, "poster") instanceof ByteArrayOutputStream buffered
              ? HttpBody.stored(buffered.size(), buffered::writeTo)
              : HttpBody.none());
    } catch (IOException refusal) {
      fail(connection, send, refusal);
      throw refusal;
    }
  }

  static boolean isHeldBack(Object head) {
    SentBody streamed = STREAMED.get(head);
    return streamed != null && streamed.held != null;
  }

  /** The stream to give the application in place of the connection's own, if any. */
  static @Nullable OutputStream watching(Object connection, Object head) {
    SentBody streamed = STREAMED.get(head);
    return streamed == null ? null : streamed.new Watched(connection);
  }

  /** The application asks for the answer, and need not have closed its stream. */
  static void finish(Object connection) {
    SentBody streamed = STREAMED.get(headOf(connection));
    try {
      if (streamed != null) {
        streamed.report(connection, null);
      }
    } catch (IOException broken) {
      Members.write(connection, "rememberedException", broken);
    }
  }

  /** Reports the next bytes, or with null the end. Returns whether to pass that on at once. */
  private boolean report(Object connection, @Nullable ByteBuffer bytes) throws IOException {
    if (isRefused) {
      return false;
    }
    try {
      if (bytes == null) {
        body.end();
      } else {
        body.add(bytes);
      }
    } catch (IOException refusal) {
      // It fails where the first did: when the application asks for the answer.
      isRefused = true;
      fail(connection, send, refusal);
      return false;
    }
    ByteArrayOutputStream kept = held;
    if (kept == null) {
      return true;
    }
    if (bytes != null && body.isHeldBack()) {
      kept.write(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
      return false;
    }
    held = null;
    Object client = Members.find(connection, "http");
    if (client == null) {
      throw new IOException("Error writing request body to server");
    }
    Object head = headOf(connection);
    send.headersOnRelease().forEach((name, value) -> Members.call(head, "set", name, value));
    Members.write(client, "requests", head);
    Members.call(head, "print", Members.read(client, "serverOutput"));
    kept.writeTo(wireOf(connection));
    return true;
  }

  /** Leaves the connection as the first request's failure left that one's. */
  private static void fail(Object connection, HttpSend send, IOException refusal) {
    Members.call(connection, "disconnectInternal");
    Members.write(connection, "rememberedException", refusal);
    if (send.statusInstead() > 0) {
      Object answer = Members.read(connection, "responses");
      InputStream head =
          new ByteArrayInputStream(
              ("HTTP/1.1 " + send.statusInstead() + "\r\n\r\n").getBytes(US_ASCII));
      Members.callAs(answer, "parseHeader", List.of(InputStream.class), head);
    }
  }

  private static Object headOf(Object connection) {
    return Members.read(connection, "requests");
  }

  private static OutputStream wireOf(Object connection) {
    return (OutputStream) Members.read(connection, "strOutputStream");
  }

  private final class Watched extends OutputStream {
    private final Object connection;
    private final OutputStream wire;

    Watched(Object connection) {
      this.connection = connection;
      this.wire = wireOf(connection);
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      if (report(connection, ByteBuffer.wrap(bytes, offset, length))) {
        wire.write(bytes, offset, length);
      }
    }

    @Override
    public void flush() throws IOException {
      if (held == null && !isRefused) {
        wire.flush();
      }
    }

    @Override
    public void close() throws IOException {
      if (report(connection, null)) {
        wire.close();
      }
    }
  }
}
