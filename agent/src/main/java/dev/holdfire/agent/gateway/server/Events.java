package dev.holdfire.agent.gateway.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfire.agent.gateway.wire.Lines;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.RawJson;
import dev.holdfire.agent.gateway.wire.Receiver;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads server-sent events. Each keeps its lines, so that it can be passed on as it came. */
final class Events {
  private static final byte[] DATA = "data:".getBytes(UTF_8);

  private Events() {}

  /** The last value of a field other than {@code data} in an event, or null. */
  static @Nullable String field(byte[] event, String name) {
    String value = null;
    for (int start = 0, end = 0; end < event.length; end++) {
      if (event[end] == '\n') {
        String line = isData(event, start) ? "" : new String(event, start, end - start, UTF_8);
        value = line.startsWith(name + ":") ? line.substring(name.length() + 1).strip() : value;
        start = end + 1;
      }
    }
    return value;
  }

  /** An event that the stream's end cuts short is dropped, as the standard says. */
  static void read(InputStream in, Receiver receiver) throws IOException {
    Lines lines = Lines.ofEvents(in);
    ByteArrayOutputStream event = new ByteArrayOutputStream();
    ByteArrayOutputStream data = new ByteArrayOutputStream();
    for (byte[] line = lines.next(); line != null; line = lines.next()) {
      event.writeBytes(line);
      event.write('\n');
      if (event.size() > Message.MAX_BYTES) {
        throw new Lines.TooLarge(new Message(RawJson.EMPTY_OBJECT));
      }
      if (isData(line, 0)) {
        data.write(line, DATA.length, line.length - DATA.length);
        data.write('\n');
      } else if (line.length == 0 || (line[0] == ':' && event.size() == line.length + 1)) {
        // A comment that keeps the connection alive need not be followed by an empty line.
        passOn(event.toByteArray(), data.toByteArray(), receiver);
        event = new ByteArrayOutputStream();
        data = new ByteArrayOutputStream();
      }
    }
  }

  private static void passOn(byte[] event, byte[] data, Receiver receiver) {
    Message message = Lines.isBlank(data) ? null : Message.parse(data);
    if (message != null && message.isProtocol()) {
      receiver.message(message.from(event));
    } else {
      receiver.event(event);
    }
  }

  private static boolean isData(byte[] bytes, int from) {
    int to = from + DATA.length;
    return to <= bytes.length && Arrays.equals(bytes, from, to, DATA, 0, DATA.length);
  }
}
