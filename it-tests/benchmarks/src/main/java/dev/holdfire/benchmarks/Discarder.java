package dev.holdfire.benchmarks;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static jdk.net.ExtendedSocketOptions.TCP_QUICKACK;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;

/**
 * An OTLP receiver on loopback that counts the batches it gets, and keeps none. It needs the socket
 * itself: with delayed acknowledgements, an exporter idles for 40 ms in each batch.
 */
final class Discarder implements AutoCloseable {
  private static final byte[] OK =
      "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n".getBytes(US_ASCII);
  private static final String LENGTH = "content-length:";

  private final ServerSocket server = new ServerSocket(0, 0, LocalServer.loopback());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicLong batches = new AtomicLong();

  Discarder() throws IOException {
    threads.execute(this::accept);
  }

  /** With these, either agent sends its spans here and nothing anywhere else. */
  List<String> options() {
    return List.of(
        "-Dotel.exporter.otlp.endpoint=http://127.0.0.1:" + server.getLocalPort(),
        "-Dotel.metrics.exporter=none",
        "-Dotel.logs.exporter=none");
  }

  /** Fails if a run that was meant to export has sent nothing. */
  void requireSpans() {
    long received = batches.getAndSet(0);
    if (received == 0) {
      throw new IllegalStateException("No span was exported");
    }
    System.err.println("Batches of spans received: " + received);
  }

  @Override
  public void close() throws IOException {
    server.close();
    threads.shutdown();
  }

  private void accept() {
    try {
      while (true) {
        Socket socket = server.accept();
        threads.execute(() -> serve(socket));
      }
    } catch (IOException closed) {
      // The benchmarks are over.
    }
  }

  private void serve(Socket socket) {
    try (socket) {
      InputStream in = new BufferedInputStream(acknowledging(socket), 1 << 16);
      while (true) {
        skipRequest(in);
        batches.incrementAndGet();
        socket.getOutputStream().write(OK);
      }
    } catch (IOException closed) {
      // The exporter's JVM has ended.
    }
  }

  private static InputStream acknowledging(Socket socket) throws IOException {
    if (!socket.supportedOptions().contains(TCP_QUICKACK)) {
      return socket.getInputStream();
    }
    return new FilterInputStream(socket.getInputStream()) {
      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        // The kernel resets it.
        socket.setOption(TCP_QUICKACK, true);
        return super.read(into, offset, length);
      }
    };
  }

  private static void skipRequest(InputStream in) throws IOException {
    long length = -1;
    for (String header = line(in); !header.isEmpty(); header = line(in)) {
      if (header.startsWith(LENGTH)) {
        length = Long.parseLong(header.substring(LENGTH.length()).strip());
      }
    }
    if (length >= 0) {
      skip(in, length);
      return;
    }
    long chunk;
    do {
      chunk = Long.parseLong(line(in), 16);
      skip(in, chunk + "\r\n".length());
    } while (chunk > 0);
  }

  private static void skip(InputStream in, long bytes) throws IOException {
    // A plain skip would go past the acknowledging read.
    if (in.readNBytes(Math.toIntExact(bytes)).length < bytes) {
      throw new EOFException();
    }
  }

  private static String line(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException();
      }
      line.append((char) next);
    }
    return line.toString().strip().toLowerCase(Locale.ROOT);
  }
}
