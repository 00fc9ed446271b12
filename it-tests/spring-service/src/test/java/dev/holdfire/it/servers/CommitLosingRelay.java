package dev.holdfire.it.servers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.atomic.AtomicBoolean;

/** Stands before the test's PostgreSQL, and can cut a connection just as a commit is confirmed. */
public final class CommitLosingRelay implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final String CONFIRMATION = "COMMIT\0";

  private final AtomicBoolean losesNext = new AtomicBoolean();
  private final ServerSocket listener;
  private final String url;

  public CommitLosingRelay(String databaseUrl) {
    int port = URI.create(databaseUrl.substring("jdbc:".length())).getPort();
    try {
      listener = new ServerSocket(0, 50, LOOPBACK);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    url = databaseUrl.replace(":" + port + "/", ":" + listener.getLocalPort() + "/");
    inBackground(() -> accept(port));
  }

  public String url() {
    return url;
  }

  /** The database commits, and the client never hears of it. */
  public void loseNextConfirmation() {
    losesNext.set(true);
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void accept(int port) {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket database = new Socket(LOOPBACK, port);
        inBackground(() -> copy(client, database, false));
        inBackground(() -> copy(database, client, true));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void copy(Socket from, Socket to, boolean isAnswer) {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] bytes = new byte[8192];
      for (int count; (count = from.getInputStream().read(bytes)) > 0; ) {
        boolean confirms =
            isAnswer && new String(bytes, 0, count, ISO_8859_1).contains(CONFIRMATION);
        if (confirms && losesNext.getAndSet(false)) {
          return;
        }
        to.getOutputStream().write(bytes, 0, count);
      }
    } catch (IOException closed) {
      // The other direction has ended the connection.
    }
  }

  private static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "relay");
    thread.setDaemon(true);
    thread.start();
  }
}
