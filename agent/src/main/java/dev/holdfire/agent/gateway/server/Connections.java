package dev.holdfire.agent.gateway.server;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import javax.net.SocketFactory;
import okhttp3.Connection;
import okhttp3.ConnectionPool;
import okhttp3.ConnectionSpec;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Response;

/** Makes an HTTP client that sends nothing twice, and tells whether a request has left. */
final class Connections {
  private static final Duration TO_CONNECT = Duration.ofSeconds(20);
  private static final int MAX_IDLE = 32;

  /** Below the few minutes after which a router may drop a connection without a word. */
  private static final Duration KEPT_IDLE = Duration.ofSeconds(30);

  /** The tag of a request, which says whether any of it may have been written. */
  static final class Progress {
    volatile boolean mayHaveLeft;
  }

  /** The server had closed the pooled connection, and nothing was written to it. */
  static final class Stale extends IOException {
    private static final long serialVersionUID = 1L;
  }

  private final Set<Connection> used =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private Connections() {}

  static OkHttpClient client(boolean isHttps) {
    return new OkHttpClient.Builder()
        .connectionSpecs(List.of(isHttps ? ConnectionSpec.MODERN_TLS : ConnectionSpec.CLEARTEXT))
        .protocols(List.of(Protocol.HTTP_1_1))
        .socketFactory(new ChannelSockets())
        .connectionPool(new ConnectionPool(MAX_IDLE, KEPT_IDLE.toSeconds(), SECONDS))
        .retryOnConnectionFailure(false)
        .followRedirects(false)
        .connectTimeout(TO_CONNECT)
        .readTimeout(Duration.ZERO)
        .writeTimeout(Duration.ZERO)
        .addNetworkInterceptor(new Connections()::send)
        .build();
  }

  private Response send(Interceptor.Chain chain) throws IOException {
    Connection connection = requireNonNull(chain.connection());
    if (!used.add(connection) && isClosed(connection.socket())) {
      connection.socket().close();
      throw new Stale();
    }
    requireNonNull(chain.request().tag(Progress.class)).mayHaveLeft = true;
    return chain.proceed(chain.request());
  }

  /**
   * OkHttp checks only connections that have been idle for ten seconds, and servers close theirs
   * after five. A write sent on such a connection would be in doubt for no reason.
   */
  private static boolean isClosed(Socket socket) {
    SocketChannel channel = socket.getChannel();
    if (channel == null) {
      return false;
    }
    try {
      channel.configureBlocking(false);
      int read = channel.read(ByteBuffer.allocate(1));
      channel.configureBlocking(true);
      return read != 0;
    } catch (IOException reset) {
      return true;
    }
  }

  /** A socket with a channel can be read without waiting. OkHttp connects it itself. */
  private static final class ChannelSockets extends SocketFactory {
    @Override
    public Socket createSocket() throws IOException {
      Socket socket = SocketChannel.open().socket();
      socket.setTcpNoDelay(true);
      socket.setKeepAlive(true);
      return socket;
    }

    @Override
    public Socket createSocket(String host, int port) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
      throw new UnsupportedOperationException();
    }
  }
}
