package dev.holdfire.it.sdks;

import dev.holdfire.it.harness.Collector;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A loopback server for a binary protocol, which a test speaks itself. */
final class SocketPeer implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket();
  private final Set<Socket> open = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  interface Protocol {
    /** Takes one message. Returns whether the connection stays open. */
    boolean serve(DataInputStream in, OutputStream out) throws IOException;
  }

  SocketPeer(Protocol protocol) throws IOException {
    listener.bind(Collector.loopback());
    var unused =
        threads.submit(
            () -> {
              while (true) {
                Socket socket = listener.accept();
                open.add(socket);
                threads.execute(() -> serve(socket, protocol));
              }
            });
  }

  int port() {
    return listener.getLocalPort();
  }

  /** As a server's idle timeout does. */
  void endConnections() throws IOException {
    for (Socket socket : open) {
      socket.shutdownOutput();
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : open) {
      socket.close();
    }
    threads.shutdownNow();
  }

  private void serve(Socket socket, Protocol protocol) {
    try (socket) {
      DataInputStream in = new DataInputStream(socket.getInputStream());
      boolean isOpen = true;
      while (isOpen) {
        isOpen = protocol.serve(in, socket.getOutputStream());
      }
    } catch (IOException gone) {
      // The client has hung up.
    } finally {
      open.remove(socket);
    }
  }
}
