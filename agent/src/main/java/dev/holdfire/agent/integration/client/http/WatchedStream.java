package dev.holdfire.agent.integration.client.http;

import dev.holdfire.agent.engine.send.HttpSend;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** The body of an answer, which reports when it breaks off. */
public final class WatchedStream extends FilterInputStream {
  private final HttpSend send;

  public WatchedStream(InputStream body, HttpSend send) {
    super(body);
    this.send = send;
  }

  @Override
  public int read() throws IOException {
    try {
      return in.read();
    } catch (IOException broken) {
      send.failed(broken);
      throw broken;
    }
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    try {
      return in.read(buffer, offset, length);
    } catch (IOException broken) {
      send.failed(broken);
      throw broken;
    }
  }

  /** What an entity's {@code writeTo} does. */
  public void drainTo(OutputStream out) throws IOException {
    try (InputStream self = this) {
      self.transferTo(out);
    }
  }
}
