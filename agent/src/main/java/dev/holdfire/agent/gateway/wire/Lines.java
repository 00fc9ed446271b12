package dev.holdfire.agent.gateway.wire;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Splits a stream into lines of bytes, and holds no more of a line than a message may have. */
public final class Lines {
  private final InputStream in;
  private final boolean endsAtReturn;
  private final byte[] buffer = new byte[16_384];
  private int position;
  private int limit;
  private boolean followsReturn;
  private boolean isInLine;

  /** A line that is past the limit. The next one can be read as usual. */
  public static final class TooLarge extends IOException {
    private static final long serialVersionUID = 1L;
    private final transient Message envelope;

    public TooLarge(Message envelope) {
      super("a message " + Message.TOO_LARGE);
      this.envelope = envelope;
    }

    public Message envelope() {
      return envelope;
    }
  }

  private Lines(InputStream in, boolean endsAtReturn) {
    this.in = in;
    this.endsAtReturn = endsAtReturn;
  }

  /** On standard streams, only a line feed ends a line. */
  public static Lines ofMessages(InputStream in) {
    return new Lines(in, false);
  }

  /** Among server-sent events, a carriage return does too. */
  public static Lines ofEvents(InputStream in) {
    return new Lines(in, true);
  }

  /** The next line without its ending, or null at the end of the stream. */
  public byte @Nullable [] next() throws IOException {
    InputStream line = new RestOfLine();
    if (isInLine) {
      line.transferTo(OutputStream.nullOutputStream());
    }
    if (followsReturn && fill() && buffer[position] == '\n') {
      position++;
    }
    if (!fill()) {
      return null;
    }
    isInLine = true;
    int end = endOfLine(limit);
    if (end < limit) {
      byte[] whole = Arrays.copyOfRange(buffer, position, end);
      moveTo(end, limit);
      return whole;
    }
    byte[] bytes = line.readNBytes(Message.MAX_BYTES + 1);
    if (bytes.length > Message.MAX_BYTES) {
      throw new TooLarge(
          Message.envelopeOf(new SequenceInputStream(new ByteArrayInputStream(bytes), line)));
    }
    return bytes;
  }

  public static boolean isBlank(byte[] line) {
    return IntStream.range(0, line.length).allMatch(i -> Character.isWhitespace(line[i]));
  }

  private int endOfLine(int most) {
    int end = position;
    while (end < most && buffer[end] != '\n' && !(endsAtReturn && buffer[end] == '\r')) {
      end++;
    }
    return end;
  }

  /** Goes past the line's ending too, if the search stopped at one. */
  private void moveTo(int end, int most) {
    position = end;
    if (end < most) {
      followsReturn = buffer[position++] == '\r';
      isInLine = false;
    }
  }

  private boolean fill() throws IOException {
    if (position == limit) {
      position = 0;
      limit = Math.max(0, in.read(buffer));
    }
    return position < limit;
  }

  private final class RestOfLine extends InputStream {
    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      if (length == 0) {
        return 0;
      }
      if (!isInLine || !fill()) {
        isInLine = false;
        return -1;
      }
      int most = Math.min(limit, position + length);
      int end = endOfLine(most);
      int count = end - position;
      System.arraycopy(buffer, position, into, offset, count);
      moveTo(end, most);
      return count == 0 ? -1 : count;
    }
  }
}
