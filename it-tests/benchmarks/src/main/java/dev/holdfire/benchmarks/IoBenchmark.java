package dev.holdfire.benchmarks;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The smallest uses of sockets and files outside any tool, where the hooks weigh the most. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(1)
@State(Scope.Benchmark)
public class IoBenchmark {
  private final ByteBuffer oneByte = ByteBuffer.allocateDirect(1);
  private Socket socket;
  private SocketChannel farEnd;
  private Path path;

  @Setup
  public void open() throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocketChannel listener = ServerSocketChannel.open()) {
      listener.bind(new InetSocketAddress(loopback, 0));
      socket = new Socket(loopback, listener.socket().getLocalPort());
      farEnd = listener.accept();
    }
    socket.setTcpNoDelay(true);
    farEnd.socket().setTcpNoDelay(true);
    path = Files.write(Files.createTempFile("benchmark", null), new byte[1]);
  }

  @TearDown
  public void close() throws IOException {
    socket.close();
    farEnd.close();
    Files.delete(path);
  }

  /** A byte goes out through a socket, and comes back through a channel. */
  @Benchmark
  public int socket() throws IOException {
    socket.getOutputStream().write(1);
    farEnd.read(oneByte.clear());
    farEnd.write(oneByte.flip());
    return socket.getInputStream().read();
  }

  /** A file is opened for writing and for reading, by a stream and by a channel. */
  @Benchmark
  public int file() throws IOException {
    new FileOutputStream(path.toFile(), true).close();
    try (FileInputStream in = new FileInputStream(path.toFile())) {
      return in.read() + Files.readAllBytes(path).length;
    }
  }
}
