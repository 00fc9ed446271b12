package dev.holdfire.it.services;

import dev.holdfire.it.harness.Collector;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;

/** Stands for a proxy in front of a gRPC server: it ends each HTTP/2 stream with one frame. */
final class Http2Refuser implements AutoCloseable {
  private static final int PREFACE_LENGTH = 24;
  private static final int HEADERS = 1;
  private static final int RST_STREAM = 3;
  private static final int SETTINGS = 4;
  private static final int END_STREAM_AND_HEADERS = 5;

  static final Frame REFUSED_STREAM = new Frame(RST_STREAM, 0, "\0\0\0\7");
  static final Frame ENHANCE_YOUR_CALM = new Frame(RST_STREAM, 0, "\0\0\0\13");

  final AtomicInteger streams = new AtomicInteger();
  private final ServerSocket listener = new ServerSocket();

  record Frame(int type, int flags, String payload) {
    /** In HPACK: the name at index 8, and a literal of three characters. */
    static Frame status(int status) {
      return new Frame(HEADERS, END_STREAM_AND_HEADERS, "\10\3" + status);
    }

    void write(int stream, OutputStream out) throws IOException {
      ByteBuffer bytes = ByteBuffer.allocate(9 + payload.length());
      bytes.putInt(payload.length() << 8 | type).put((byte) flags).putInt(stream);
      payload.chars().forEach(next -> bytes.put((byte) next));
      out.write(bytes.array());
    }
  }

  Http2Refuser(Frame answer) throws IOException {
    listener.bind(Collector.loopback());
    new Thread(() -> serve(answer)).start();
  }

  int port() {
    return listener.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void serve(Frame answer) {
    try (Socket socket = listener.accept()) {
      DataInputStream in = new DataInputStream(socket.getInputStream());
      in.skipNBytes(PREFACE_LENGTH);
      new Frame(SETTINGS, 0, "").write(0, socket.getOutputStream());
      while (true) {
        int lengthAndType = in.readInt();
        in.skipNBytes(1);
        int stream = in.readInt();
        in.skipNBytes(lengthAndType >>> 8);
        if ((lengthAndType & 0xff) == HEADERS) {
          streams.incrementAndGet();
          answer.write(stream, socket.getOutputStream());
        }
      }
    } catch (IOException over) {
      // The client has gone.
    }
  }
}
