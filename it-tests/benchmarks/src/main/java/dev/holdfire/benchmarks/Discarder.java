package dev.holdfire.benchmarks;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static jdk.net.ExtendedSocketOptions.TCP_QUICKACK;

import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.trace.v1.ScopeSpans;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * An OTLP receiver on loopback that counts the spans it gets, and keeps none. It needs the socket
 * itself: with delayed acknowledgements, an exporter idles for 40 ms in each batch.
 */
final class Discarder implements AutoCloseable {
  private static final byte[] OK =
      "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n".getBytes(US_ASCII);
  private static final String LENGTH = "content-length:";

  private final ServerSocket server = new ServerSocket(0, 0, LocalServer.loopback());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicLong spans = new AtomicLong();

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

  long spans() {
    return spans.get();
  }

  /** False if fewer have come in all, after this long without one. */
  boolean awaitSpans(long expected, Duration patience) {
    long seen = -1;
    long silentUntil = 0;
    while (spans.get() < expected) {
      if (spans.get() != seen) {
        seen = spans.get();
        silentUntil = System.nanoTime() + patience.toNanos();
      } else if (System.nanoTime() > silentUntil) {
        return false;
      }
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
    }
    return true;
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
        spans.addAndGet(countSpans(bodyOf(in)));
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

  private static long countSpans(byte[] body) throws IOException {
    return ExportTraceServiceRequest.parseFrom(body).getResourceSpansList().stream()
        .flatMap(resource -> resource.getScopeSpansList().stream())
        .mapToLong(ScopeSpans::getSpansCount)
        .sum();
  }

  private static byte[] bodyOf(InputStream in) throws IOException {
    long length = -1;
    for (String header = line(in); !header.isEmpty(); header = line(in)) {
      if (header.startsWith(LENGTH)) {
        length = Long.parseLong(header.substring(LENGTH.length()).strip());
      }
    }
    if (length >= 0) {
      return read(in, length);
    }
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    long chunk;
    do {
      chunk = Long.parseLong(line(in), 16);
      body.writeBytes(read(in, chunk));
      line(in);
    } while (chunk > 0);
    return body.toByteArray();
  }

  private static byte[] read(InputStream in, long count) throws IOException {
    byte[] bytes = in.readNBytes(Math.toIntExact(count));
    if (bytes.length < count) {
      throw new EOFException();
    }
    return bytes;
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
