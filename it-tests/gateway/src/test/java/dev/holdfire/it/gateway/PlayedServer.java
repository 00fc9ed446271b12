package dev.holdfire.it.gateway;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.stream.Stream;

/**
 * A server that a test plays. Its command is a shell that joins its standard streams to a socket.
 */
final class PlayedServer implements AutoCloseable {
  static final int EXIT_CODE = 3;

  private final ServerSocket socket = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

  PlayedServer() throws IOException {
    socket.setSoTimeout(60_000);
  }

  /** It exits when the test closes its pipe, and not at the end of its input. */
  List<String> after(String... options) {
    String script =
        "trap '' TERM; exec 3<>/dev/tcp/127.0.0.1/%d; cat <&0 >&3 & cat <&3; exit %d"
            .formatted(socket.getLocalPort(), EXIT_CODE);
    return Stream.concat(Stream.of(options), Stream.of("--", "bash", "-c", script)).toList();
  }

  /** Waits for the command's next run. */
  Pipe started() throws IOException {
    Socket run = socket.accept();
    run.setTcpNoDelay(true);
    return new Pipe(run.getInputStream(), run.getOutputStream());
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
