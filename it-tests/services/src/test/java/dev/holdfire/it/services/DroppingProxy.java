package dev.holdfire.it.services;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.holdfire.it.harness.Collector;
import dev.holdfire.it.harness.Waits;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;

/**
 * Passes bytes between a client and a loopback server, and loses the answers that it is told to.
 */
final class DroppingProxy implements AutoCloseable {
  private final int serverPort;
  private final ServerSocket listener = new ServerSocket();
  private final Set<Link> links = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private volatile CountDownLatch gate = new CountDownLatch(0);
  private volatile Predicate<String> withheldAfter = request -> false;

  DroppingProxy(int serverPort) throws IOException {
    this.serverPort = serverPort;
    listener.bind(Collector.loopback());
    threads.execute(this::accept);
  }

  int port() {
    return listener.getLocalPort();
  }

  /** A connection that carries this text to the server gets no more answers, until it is cut. */
  void withholdAnswersFrom(String text) {
    withheldAfter = request -> request.contains(text);
  }

  /** Waits until the withheld answers of a connection contain this text. */
  void awaitWithheld(String text) {
    Waits.until(() -> links.stream().anyMatch(link -> link.withheld.indexOf(text) >= 0));
  }

  /** Closes each connection in good order. Later ones pass everything. */
  void cut() {
    withheldAfter = request -> false;
    Set.copyOf(links).forEach(Link::close);
  }

  void reset() {
    links.forEach(link -> link.isReset = true);
    cut();
  }

  /** New connections hang until the result is counted down. */
  CountDownLatch stall() {
    CountDownLatch closed = new CountDownLatch(1);
    gate = closed;
    return closed;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    gate.countDown();
    cut();
    threads.shutdownNow();
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        Waits.await(gate);
        Link link = new Link(client);
        links.add(link);
        threads.execute(() -> link.pump(link.client, link.server));
        threads.execute(() -> link.pump(link.server, link.client));
      }
    } catch (IOException | RuntimeException closed) {
      cut();
    }
  }

  private final class Link {
    final Socket client;
    final Socket server = new Socket(Collector.loopback().getAddress(), serverPort);

    @SuppressWarnings("JdkObsolete") // Two threads use it.
    final StringBuffer withheld = new StringBuffer();

    volatile boolean isDeaf;
    volatile boolean isReset;

    Link(Socket client) throws IOException {
      this.client = client;
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
    }

    @SuppressWarnings("ReferenceEquality")
    void pump(Socket from, Socket to) {
      byte[] buffer = new byte[65_536];
      try {
        for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
          String text = new String(buffer, 0, length, ISO_8859_1);
          if (from == client && withheldAfter.test(text)) {
            isDeaf = true;
          }
          if (from == server && isDeaf) {
            withheld.append(text);
          } else {
            to.getOutputStream().write(buffer, 0, length);
          }
        }
      } catch (IOException cut) {
        // Either side has gone.
      } finally {
        close();
      }
    }

    synchronized void close() {
      if (links.remove(this)) {
        try (client;
            server) {
          if (isReset) {
            client.setSoLinger(true, 0);
          } else {
            client.shutdownOutput();
          }
        } catch (IOException alreadyBroken) {
          // There is nobody left to tell.
        }
      }
    }
  }
}
