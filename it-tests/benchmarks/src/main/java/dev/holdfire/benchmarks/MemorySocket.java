package dev.holdfire.benchmarks;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketImpl;
import java.net.SocketTimeoutException;

/** A socket that goes nowhere, and has an HTTP answer ready whenever something was written. */
final class MemorySocket extends SocketImpl {
  private static final byte[] ANSWER =
      "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok".getBytes(US_ASCII);

  private final ByteArrayInputStream unread = new ByteArrayInputStream(ANSWER);

  private MemorySocket() {
    unread.readAllBytes();
  }

  /** For every {@link Socket} that this JVM makes from now on. Channels are not affected. */
  @SuppressWarnings("deprecation") // HttpURLConnection takes its sockets from nowhere else.
  static void replaceAll() throws IOException {
    Socket.setSocketImplFactory(MemorySocket::new);
  }

  @Override
  protected InputStream getInputStream() {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        return readable().read();
      }

      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        return readable().read(buffer, offset, length);
      }
    };
  }

  @Override
  protected OutputStream getOutputStream() {
    return new OutputStream() {
      @Override
      public void write(int one) {
        unread.reset();
      }

      @Override
      public void write(byte[] buffer, int offset, int length) {
        unread.reset();
      }
    };
  }

  /** A client that probes an idle connection expects a timeout. */
  private InputStream readable() throws SocketTimeoutException {
    if (unread.available() == 0) {
      throw new SocketTimeoutException();
    }
    return unread;
  }

  @Override
  protected int available() {
    return unread.available();
  }

  @Override
  protected void connect(SocketAddress remote, int timeout) {
    address = ((InetSocketAddress) remote).getAddress();
    port = ((InetSocketAddress) remote).getPort();
  }

  @Override
  protected void connect(InetAddress remote, int remotePort) {
    connect(new InetSocketAddress(remote, remotePort), 0);
  }

  @Override
  protected void connect(String host, int remotePort) {
    connect(new InetSocketAddress(host, remotePort), 0);
  }

  @Override
  public Object getOption(int option) {
    return option == SO_BINDADDR ? address : Integer.valueOf(0);
  }

  @Override
  public void setOption(int option, Object value) {}

  @Override
  protected void create(boolean isStream) {}

  @Override
  protected void bind(InetAddress local, int localPort) {}

  @Override
  protected void listen(int backlog) {}

  @Override
  protected void accept(SocketImpl other) {}

  @Override
  protected void sendUrgentData(int data) {}

  @Override
  protected void close() {}
}
