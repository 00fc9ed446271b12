package dev.holdfire.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;

/** An HTTP/1.1 server on 127.0.0.1 that keeps connections alive, and fails as it is told to. */
public final class ScriptedServer extends Script {
  private final SSLContext tls;
  private final ServerSocket listener;
  private final Set<Connection> open = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads = Executors.newCachedThreadPool(ScriptedServer::daemon);

  public ScriptedServer() {
    this(null);
  }

  /** Speaks TLS, unless the context is null. */
  public ScriptedServer(SSLContext tls) {
    this.tls = tls;
    try {
      listener = new ServerSocket();
      listener.bind(Collector.loopback());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    threads.execute(this::accept);
  }

  @Override
  public int port() {
    return listener.getLocalPort();
  }

  @Override
  public String url(String path) {
    return (tls == null ? "http" : "https") + "://127.0.0.1:" + port() + path;
  }

  @Override
  public void closeIdleConnections() {
    endAll(Connection::close);
  }

  @Override
  public void closeIdleConnectionsAndAwaitClients() {
    endAll(Connection::endOutput);
  }

  @Override
  public void close() {
    try {
      listener.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    threads.shutdownNow();
    open.forEach(Connection::close);
  }

  private void endAll(Consumer<Connection> how) {
    Set<Connection> idle = Set.copyOf(open);
    idle.forEach(how);
    // A socket is only closed when the thread that reads it has let go.
    Waits.until(() -> idle.stream().noneMatch(open::contains));
  }

  private void accept() {
    try {
      for (int number = 1; ; number++) {
        Connection connection = new Connection(listener.accept(), number);
        open.add(connection);
        threads.execute(connection::serve);
      }
    } catch (IOException | RuntimeException closed) {
      open.forEach(Connection::close);
    }
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "scripted-server");
    thread.setDaemon(true);
    return thread;
  }

  private final class Connection {
    private final Socket tcp;
    private final Socket socket;
    private final int number;

    Connection(Socket tcp, int number) throws IOException {
      tcp.setTcpNoDelay(true);
      this.tcp = tcp;
      this.socket = tls == null ? tcp : tls.getSocketFactory().createSocket(tcp, null, true);
      this.number = number;
    }

    void serve() {
      try {
        InputStream in = new BufferedInputStream(socket.getInputStream());
        Received request;
        do {
          Received head = Received.readHead(in, number);
          if ("100-continue".equalsIgnoreCase(head.header("Expect"))) {
            write("HTTP/1.1 100 Continue\r\n\r\n");
          }
          request = head.readBody(in);
        } while (perform(replyTo(request), request));
      } catch (IOException | InterruptedException over) {
        // The client has gone, or the server is closing.
      } finally {
        close();
        open.remove(this);
      }
    }

    /** Returns whether the connection stays open. */
    private boolean perform(Reply reply, Received request)
        throws IOException, InterruptedException {
      if (reply instanceof Reply.Stall stall) {
        stall.latch().await();
        return perform(stall.then(), request);
      }
      if (reply instanceof Reply.Answer answer) {
        StringBuilder text = new StringBuilder("HTTP/1.1 " + answer.status() + " Scripted\r\n");
        answer.headers().forEach((name, value) -> text.append(name + ": " + value + "\r\n"));
        text.append("Content-Length: " + answer.body().getBytes(UTF_8).length + "\r\n\r\n");
        write(text + (request.method().equals("HEAD") ? "" : answer.body()));
        return !"close".equalsIgnoreCase(request.header("Connection"))
            && !"close".equals(answer.headers().get("Connection"));
      }
      if (reply == Reply.Fault.CUT_BODY) {
        write("HTTP/1.1 200 Scripted\r\nTransfer-Encoding: chunked\r\n\r\n4\r\npart\r\n");
      } else if (reply == Reply.Fault.RESET) {
        tcp.setSoLinger(true, 0);
        tcp.close();
      }
      return false;
    }

    private void write(String text) throws IOException {
      socket.getOutputStream().write(text.getBytes(UTF_8));
    }

    void endOutput() {
      try {
        socket.shutdownOutput();
      } catch (IOException alreadyBroken) {
        // There is nobody left to tell.
      }
    }

    void close() {
      try (tcp) {
        endOutput();
      } catch (IOException alreadyBroken) {
        // There is nobody left to tell.
      }
    }
  }
}
