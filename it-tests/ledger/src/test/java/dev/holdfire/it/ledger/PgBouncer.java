package dev.holdfire.it.ledger;

import dev.holdfire.it.harness.Postgres;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The real PgBouncer in transaction mode, with fewer server connections than it has clients. */
final class PgBouncer implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final Path DEBIAN = Path.of("/usr/sbin/pgbouncer");

  private final Process process;
  private final int port;
  private final String location;

  PgBouncer(Store.Database database) throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, LOOPBACK)) {
      port = free.getLocalPort();
    }
    location = database.location().replaceFirst(":\\d+/", ":" + port + "/");
    Path settings =
        Files.writeString(
            Store.Scratch.newFolder().resolve("pgbouncer.ini"),
            """
            [databases]
            * = host=127.0.0.1 port=%d user=%s
            [pgbouncer]
            listen_addr = 127.0.0.1
            listen_port = %d
            unix_socket_dir =
            auth_type = any
            pool_mode = transaction
            default_pool_size = 2
            server_round_robin = 1
            """
                .formatted(database.cluster().port(), Postgres.USER, port));
    List<String> command = new ArrayList<>();
    command.add(Files.isExecutable(DEBIAN) ? DEBIAN.toString() : "pgbouncer");
    if (System.getProperty("user.name").equals("root")) {
      command.addAll(List.of("-u", "nobody"));
    }
    command.addAll(List.of("-q", settings.toString()));
    process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    Replica.until(this::accepts);
  }

  String location() {
    return location;
  }

  int port() {
    return port;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private boolean accepts() {
    try (Socket socket = new Socket(LOOPBACK, port)) {
      return socket.isConnected();
    } catch (IOException notYet) {
      return false;
    }
  }
}
