package dev.holdfire.it.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfire.it.harness.Collector;
import dev.holdfire.it.harness.Received;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.Script;
import dev.holdfire.it.harness.Waits;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.DefaultHttp2HeadersDecoder;
import io.netty.handler.codec.http2.DefaultHttp2HeadersEncoder;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2Headers;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/** Just enough of HTTP/2 over TLS to follow a script. A reset is of the stream alone. */
final class Http2Server extends Script {
  private static final int PREFACE_BYTES = 24;
  private static final int DATA = 0;
  private static final int HEADERS = 1;
  private static final int RST_STREAM = 3;
  private static final int SETTINGS = 4;
  private static final int PING = 6;
  private static final int END_STREAM = 1;
  private static final int ACK = 1;
  private static final int END_HEADERS = 4;
  private static final int PRIORITY = 0x20;
  private static final byte[] INTERNAL_ERROR = {0, 0, 0, 2};
  private static final byte[] REFUSED_STREAM = {0, 0, 0, 7};

  private final ServerSocket listener = new ServerSocket();
  private final Set<Connection> open = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicInteger toRefuse = new AtomicInteger();

  private Http2Server() throws IOException {
    listener.bind(Collector.loopback());
    threads.execute(this::accept);
  }

  static Http2Server start() {
    try {
      return new Http2Server();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Those requests are not counted. */
  void refuseStreams(int count) {
    toRefuse.set(count);
  }

  @Override
  public int port() {
    return listener.getLocalPort();
  }

  @Override
  public String url(String path) {
    return "https://127.0.0.1:" + port() + path;
  }

  /** Every client reads such a connection all the time. */
  @Override
  public void closeIdleConnections() {
    closeIdleConnectionsAndAwaitClients();
  }

  @Override
  public void closeIdleConnectionsAndAwaitClients() {
    Set<Connection> idle = Set.copyOf(open);
    idle.forEach(Connection::endOutput);
    Waits.until(() -> idle.stream().noneMatch(open::contains));
  }

  @Override
  public void close() {
    quietly(listener);
    threads.shutdownNow();
    open.forEach(connection -> quietly(connection.tcp));
  }

  private void accept() {
    try {
      for (int number = 1; ; number++) {
        Connection connection = new Connection(listener.accept(), number);
        open.add(connection);
        threads.execute(connection::serve);
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private static void quietly(AutoCloseable step) {
    try {
      step.close();
    } catch (Exception gone) {
      // The client has gone, or the server is closing.
    }
  }

  private final class Connection {
    private final Socket tcp;
    private final SSLSocket socket;
    private final int number;
    private final DefaultHttp2HeadersDecoder decoder = new DefaultHttp2HeadersDecoder(false);
    private final DefaultHttp2HeadersEncoder encoder = new DefaultHttp2HeadersEncoder();
    private final Map<Integer, Http2Headers> heads = new HashMap<>();
    private final Map<Integer, ByteArrayOutputStream> bodies = new HashMap<>();

    Connection(Socket tcp, int number) throws IOException {
      tcp.setTcpNoDelay(true);
      this.tcp = tcp;
      this.number = number;
      socket = (SSLSocket) Tls.SOCKETS.createSocket(tcp, null, false);
      SSLParameters parameters = socket.getSSLParameters();
      parameters.setApplicationProtocols(new String[] {"h2"});
      socket.setSSLParameters(parameters);
    }

    void serve() {
      try {
        DataInputStream in = new DataInputStream(socket.getInputStream());
        in.readFully(new byte[PREFACE_BYTES]);
        write(SETTINGS, 0, 0, new byte[0]);
        while (!tcp.isClosed()) {
          int lengthAndType = in.readInt();
          int flags = in.readUnsignedByte();
          int stream = in.readInt();
          read(lengthAndType & 0xff, flags, stream, in.readNBytes(lengthAndType >>> 8));
        }
      } catch (IOException | Http2Exception over) {
        // The client has gone, or the server is closing.
      } finally {
        // The JDK's client answers the end of TLS before it takes the connection out of its pool.
        quietly(() -> tcp.getInputStream().transferTo(OutputStream.nullOutputStream()));
        quietly(tcp);
        open.remove(this);
      }
    }

    void endOutput() {
      quietly(socket::shutdownOutput);
      quietly(tcp::shutdownOutput);
    }

    private void read(int type, int flags, int stream, byte[] payload)
        throws IOException, Http2Exception {
      if ((type == SETTINGS || type == PING) && (flags & ACK) == 0) {
        write(type, ACK, 0, type == PING ? payload : new byte[0]);
      } else if (type == HEADERS) {
        ByteBuf block = Unpooled.wrappedBuffer(payload).skipBytes((flags & PRIORITY) == 0 ? 0 : 5);
        heads.put(stream, decoder.decodeHeaders(stream, block));
        bodies.put(stream, new ByteArrayOutputStream());
      } else if (type == DATA) {
        bodies.get(stream).write(payload);
      }
      if ((type == HEADERS || type == DATA) && (flags & END_STREAM) != 0) {
        received(stream, heads.remove(stream), bodies.remove(stream).toString(UTF_8));
      }
    }

    private void received(int stream, Http2Headers head, String body) throws IOException {
      if (toRefuse.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
        write(RST_STREAM, 0, stream, REFUSED_STREAM);
        return;
      }
      Map<String, String> headers = new TreeMap<>();
      head.forEach(
          h ->
              headers.merge(h.getKey().toString(), h.getValue().toString(), (a, b) -> a + "," + b));
      Reply reply =
          replyTo(
              new Received(
                  head.method().toString(), head.path().toString(), headers, body, number));
      threads.execute(() -> quietly(() -> perform(reply, stream)));
    }

    private void perform(Reply reply, int stream) throws Exception {
      if (reply instanceof Reply.Stall stall) {
        stall.latch().await();
        perform(stall.then(), stream);
      } else if (reply instanceof Reply.Answer answer) {
        writeHead(stream, answer);
        write(DATA, END_STREAM, stream, answer.body().getBytes(UTF_8));
      } else if (reply == Reply.Fault.DROP) {
        tcp.close();
      } else {
        if (reply == Reply.Fault.CUT_BODY) {
          writeHead(stream, Reply.OK);
          write(DATA, 0, stream, "part".getBytes(UTF_8));
        }
        write(RST_STREAM, 0, stream, INTERNAL_ERROR);
      }
    }

    private synchronized void writeHead(int stream, Reply.Answer answer)
        throws IOException, Http2Exception {
      Http2Headers headers = new DefaultHttp2Headers().status(String.valueOf(answer.status()));
      answer.headers().forEach((name, value) -> headers.add(name.toLowerCase(Locale.ROOT), value));
      ByteBuf block = Unpooled.buffer();
      encoder.encodeHeaders(stream, headers, block);
      write(HEADERS, END_HEADERS, stream, ByteBufUtil.getBytes(block));
    }

    private synchronized void write(int type, int flags, int stream, byte[] payload)
        throws IOException {
      ByteBuffer frame = ByteBuffer.allocate(9 + payload.length);
      frame.putInt(payload.length << 8 | type).put((byte) flags).putInt(stream).put(payload);
      socket.getOutputStream().write(frame.array());
    }
  }
}
