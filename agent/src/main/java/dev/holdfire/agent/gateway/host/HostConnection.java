package dev.holdfire.agent.gateway.host;

import dev.holdfire.agent.gateway.wire.Headers;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.RawJson;
import dev.holdfire.agent.gateway.wire.Threads;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpVersion;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.ChunkedOutputStream;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.impl.io.SessionOutputBufferImpl;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP connection of a host. Other threads write its responses, while its own thread reads on.
 * That is how it sees at once when the host closes it, which is a cancellation.
 */
final class HostConnection {
  private static final Duration KEPT_IDLE = Duration.ofMinutes(2);
  private static final Duration TO_WRITE = Duration.ofSeconds(60);
  private static final Duration TO_LINGER = Duration.ofSeconds(2);
  private static final int BUFFER = 8_192;
  private static final Http1Config LIMITS =
      Http1Config.custom().setMaxLineLength(65_536).setMaxHeaderCount(200).build();

  private final Socket socket;
  private final Listener listener;
  private final DefaultBHttpServerConnection http =
      new DefaultBHttpServerConnection("http", LIMITS);
  private volatile boolean isLast;
  private volatile boolean isOld;
  private volatile boolean isHead;
  private volatile boolean isRefused;
  private OutputStream stream = OutputStream.nullOutputStream();
  private @Nullable HttpReply reply;

  private interface Write {
    void run() throws IOException, HttpException;
  }

  HostConnection(Socket socket, Listener listener) {
    this.socket = socket;
    this.listener = listener;
  }

  /** Returns when the connection has ended. */
  void serve() {
    try {
      socket.setTcpNoDelay(true);
      socket.setSoTimeout((int) KEPT_IDLE.toMillis());
      http.bind(socket);
      for (ClassicHttpRequest request = next();
          request != null && take(request);
          request = next()) {}
      if (isRefused) {
        linger();
      }
    } catch (HttpException malformed) {
      isLast = true;
      new HttpReply(this, false).refuse(400, "The request is not HTTP.");
    } catch (IOException gone) {
      // It is the same as the end of the connection.
    } finally {
      if (reply != null) {
        reply.hostClosed();
        reply.awaitEnd(TO_LINGER);
      }
      close();
    }
  }

  void respond(int status, Headers headers, byte[] body) throws IOException {
    boolean mayHaveBody = status != 204 && status != 304;
    ClassicHttpResponse response =
        responseOf(status, headers.with("Content-Length", mayHaveBody ? "" + body.length : null));
    response.setEntity(new ByteArrayEntity(body, null));
    write(
        () -> {
          http.sendResponseHeader(response);
          if (mayHaveBody && !isHead) {
            http.sendResponseEntity(response);
          }
          http.flush();
        });
  }

  void beginStream(int status, Headers headers) throws IOException {
    OutputStream out = socket.getOutputStream();
    stream =
        isOld ? out : new ChunkedOutputStream(new SessionOutputBufferImpl(BUFFER), out, BUFFER);
    write(
        () -> {
          http.sendResponseHeader(
              responseOf(status, headers.with("Transfer-Encoding", isOld ? null : "chunked")));
          http.flush();
        });
  }

  void stream(byte[] bytes) throws IOException {
    write(
        () -> {
          stream.write(bytes);
          stream.flush();
        });
  }

  void endStream() throws IOException {
    if (!isOld) {
      write(stream::close);
    }
  }

  void replyEnded() {
    try {
      if (isLast) {
        socket.shutdownOutput();
      }
    } catch (IOException gone) {
      close();
    }
  }

  void close() {
    try {
      socket.close();
    } catch (IOException alreadyGone) {
      // There is nothing more to release.
    }
  }

  /** Null at the end of the connection, or if it has been idle for long. */
  private @Nullable ClassicHttpRequest next() throws IOException, HttpException {
    while (true) {
      try {
        return http.receiveRequestHeader();
      } catch (SocketTimeoutException quiet) {
        if (reply == null || !reply.isOpen()) {
          return null;
        }
      }
    }
  }

  /** Returns whether another request may follow. */
  private boolean take(ClassicHttpRequest request) throws IOException, HttpException {
    if (reply != null) {
      reply.awaitEnd(Duration.ofDays(1));
    }
    isOld = request.getVersion() != null && request.getVersion().lessEquals(HttpVersion.HTTP_1_0);
    isLast = isOld || valueOf(request, "Connection").contains("close");
    isHead = request.getMethod().equals("HEAD");
    HttpReply own = new HttpReply(this, request.getMethod().equals("POST"));
    reply = own;
    http.receiveRequestEntity(request);
    HttpEntity entity = request.getEntity();
    byte[] body = entity == null ? new byte[0] : read(request, entity);
    if (body == null) {
      isLast = true;
      isRefused = true;
      own.refuse(413, Message.tooLarge(new Message(RawJson.EMPTY_OBJECT)));
      return false;
    }
    Headers headers =
        Headers.endToEnd(
            Arrays.stream(request.getHeaders())
                .map(header -> Map.entry(header.getName(), header.getValue())));
    listener.take(
        request.getMethod(), request.getPath(), valueOf(request, "Host"), headers, body, own);
    return true;
  }

  /** Null if it is too large. */
  private byte @Nullable [] read(ClassicHttpRequest request, HttpEntity entity)
      throws IOException, HttpException {
    if (entity.getContentLength() > Message.MAX_BYTES) {
      return null;
    }
    if (!isOld && valueOf(request, "Expect").equals("100-continue")) {
      http.sendResponseHeader(new BasicClassicHttpResponse(100));
      http.flush();
    }
    byte[] body = entity.getContent().readNBytes(Message.MAX_BYTES + 1);
    return body.length > Message.MAX_BYTES ? null : body;
  }

  /** Closing with input unread would reset the connection before the host has read the refusal. */
  private void linger() throws IOException {
    Runnable callOff = Threads.after(TO_LINGER, this::close);
    socket.getInputStream().transferTo(OutputStream.nullOutputStream());
    callOff.run();
  }

  private ClassicHttpResponse responseOf(int status, Headers headers) {
    ClassicHttpResponse response = new BasicClassicHttpResponse(status);
    headers
        .with("Connection", isLast ? "close" : null)
        .all()
        .forEach(header -> response.addHeader(header.getKey(), header.getValue()));
    return response;
  }

  /** A host that stops reading must not hold up the thread that serves others too. */
  private void write(Write write) throws IOException {
    Runnable callOff = Threads.after(TO_WRITE, this::close);
    try {
      write.run();
    } catch (HttpException unwritable) {
      throw new IOException(unwritable);
    } finally {
      callOff.run();
    }
  }

  private static String valueOf(ClassicHttpRequest request, String name) {
    Header header = request.getFirstHeader(name);
    return header == null ? "" : header.getValue().toLowerCase(Locale.ROOT);
  }
}
