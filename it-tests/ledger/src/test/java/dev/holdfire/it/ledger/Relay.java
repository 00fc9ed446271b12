package dev.holdfire.it.ledger;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The network between a process and its database on loopback, which a test can break. */
final class Relay implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final ServerSocket listener = new ServerSocket(0, 50, LOOPBACK);
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final String target;
  private volatile State state = State.UP;
  private volatile String fatalText;
  private volatile State afterLoss;

  enum State {
    UP,
    /** Ends every connection. */
    DOWN,
    /** Keeps connections, and passes nothing on. */
    SILENT
  }

  Relay(Store.Database database) throws IOException {
    target = database.location();
    int port = Integer.parseInt(target.replaceFirst(".*:(\\d+)/.*", "$1"));
    background(
        () -> {
          while (true) {
            connect(listener.accept(), new Socket(LOOPBACK, port));
          }
        });
  }

  String location() {
    return target.replaceFirst(":\\d+/", ":" + listener.getLocalPort() + "/");
  }

  void set(State next) throws IOException {
    state = next;
    if (next == State.DOWN) {
      for (Socket socket : sockets) {
        socket.close();
      }
    }
  }

  /** The next request with this text is committed, and its connection ends before the answer. */
  void loseAnswerTo(String text, State then) {
    afterLoss = then;
    fatalText = text;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    set(State.DOWN);
  }

  private void connect(Socket client, Socket server) throws IOException {
    client.setTcpNoDelay(true);
    server.setTcpNoDelay(true);
    sockets.addAll(List.of(client, server));
    Link link = new Link(client, server);
    background(() -> link.copy(client, server));
    background(() -> link.copy(server, client));
  }

  private static void background(Io work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException closed) {
                // That is how each of them ends.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  private interface Io {
    void run() throws IOException;
  }

  private final class Link {
    private final Socket client;
    private final Socket server;
    private volatile boolean isDoomed;

    Link(Socket client, Socket server) {
      this.client = client;
      this.server = server;
    }

    void copy(Socket from, Socket to) throws IOException {
      byte[] buffer = new byte[65_536];
      try (client;
          server) {
        for (int n; (n = from.getInputStream().read(buffer)) > 0 && state != State.DOWN; ) {
          String fatal = fatalText;
          if (from.equals(server) && isDoomed) {
            set(afterLoss);
            return;
          } else if (fatal != null && new String(buffer, 0, n, ISO_8859_1).contains(fatal)) {
            fatalText = null;
            isDoomed = true;
          }
          if (state == State.UP) {
            to.getOutputStream().write(buffer, 0, n);
          }
        }
      }
    }
  }
}
