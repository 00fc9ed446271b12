package dev.holdfire.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * A request that a server has read to its end.
 *
 * @param target the path and query
 * @param headers by lower-case name; repeated ones are joined with commas
 * @param connection the number of the connection that it came on, from 1
 */
public record Received(
    String method, String target, Map<String, String> headers, String body, int connection) {
  /** Null if there is none. */
  public String header(String name) {
    return headers.get(name.toLowerCase(Locale.ROOT));
  }

  /** The request line and headers of HTTP/1.1, without a body yet. */
  static Received readHead(InputStream in, int connection) throws IOException {
    String[] start = line(in).split(" ", 3);
    if (start.length < 3) {
      throw new IOException("Not a request line: " + start[0]);
    }
    Map<String, String> headers = new TreeMap<>();
    for (String line = line(in); !line.isEmpty(); line = line(in)) {
      String[] header = line.split(":", 2);
      headers.merge(header[0].toLowerCase(Locale.ROOT), header[1].strip(), (a, b) -> a + "," + b);
    }
    return new Received(start[0], start[1], headers, "", connection);
  }

  Received readBody(InputStream in) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    if ("chunked".equalsIgnoreCase(header("Transfer-Encoding"))) {
      for (int size = chunkSize(in); size > 0; size = chunkSize(in)) {
        bytes.write(exactly(size, in));
        line(in);
      }
      String trailer;
      do {
        trailer = line(in);
      } while (!trailer.isEmpty());
    } else {
      bytes.write(exactly(Integer.parseInt(headers.getOrDefault("content-length", "0")), in));
    }
    return new Received(method, target, headers, bytes.toString(UTF_8), connection);
  }

  private static int chunkSize(InputStream in) throws IOException {
    return Integer.parseInt(line(in).split(";", 2)[0].strip(), 16);
  }

  private static byte[] exactly(int count, InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(count);
    if (bytes.length < count) {
      throw new EOFException();
    }
    return bytes;
  }

  private static String line(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException();
      }
      line.append((char) next);
    }
    return line.toString().stripTrailing();
  }
}
