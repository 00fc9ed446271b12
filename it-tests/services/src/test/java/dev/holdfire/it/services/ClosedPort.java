package dev.holdfire.it.services;

import dev.holdfire.it.harness.Collector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;

/** A loopback port that refuses connections, and that nobody else can take meanwhile. */
final class ClosedPort implements AutoCloseable {
  private final Socket holder = new Socket();

  ClosedPort() {
    try {
      holder.bind(Collector.loopback());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  int port() {
    return holder.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    holder.close();
  }
}
