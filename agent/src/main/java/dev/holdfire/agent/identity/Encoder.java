package dev.holdfire.agent.identity;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A stack of the encodings of all open nodes, innermost last. A long encoding is replaced by its
 * hash as it grows and when it ends, so the stack stays small however large the graph is.
 */
final class Encoder {
  /** A finished node has at most this many bytes. */
  static final int INLINE = 128;

  private static final int SHORT = 40;
  static final int CHUNK = 4_096;

  static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private @Nullable MessageDigest sha;
  private byte[] bytes = new byte[INLINE];
  private int size;

  /** The first byte of each element, which makes an encoding readable in only one way. */
  enum Mark {
    NODE('('),
    END(')'),
    FOLDED('+'),
    SEALED('#'),
    SHORTENED('-'),
    BACK('^'),
    SHARED('&');

    private final char code;

    Mark(char code) {
      this.code = code;
    }
  }

  static long tag(String type) {
    return ByteBuffer.wrap(Sha256.create().digest(type.getBytes(StandardCharsets.UTF_8))).getLong();
  }

  int size() {
    return size;
  }

  void truncate(int start) {
    size = start;
  }

  byte[] copyFrom(int start) {
    return Arrays.copyOfRange(bytes, start, size);
  }

  byte[] hashFrom(int start) {
    if (sha == null) {
      sha = Sha256.create();
    }
    return absorb(start, sha).digest();
  }

  MessageDigest absorb(int start, MessageDigest into) {
    into.update(bytes, start, size - start);
    return into;
  }

  /** Opens a node. */
  void begin(long tag) {
    mark(Mark.NODE);
    number(tag, Long.BYTES);
  }

  /** Writes a whole node, and gives the length of its content. */
  int leaf(Shape.Leaf leaf, Object value) {
    int start = size;
    begin(leaf.tag());
    int length = content(start, leaf.content().apply(value));
    seal(start);
    return length;
  }

  void mark(Mark mark) {
    reserve(1);
    bytes[size++] = (byte) mark.code;
  }

  void number(long value, int width) {
    reserve(Long.BYTES);
    LONGS.set(bytes, size, value << (Long.SIZE - Byte.SIZE * width));
    size += width;
  }

  void append(byte[] encoding) {
    reserve(encoding.length);
    System.arraycopy(encoding, 0, bytes, size, encoding.length);
    size += encoding.length;
  }

  /** Writes a leaf's content into the node that begins at {@code start}, and gives its length. */
  private int content(int start, Object content) {
    if (content instanceof String text) {
      return text(start, text);
    } else if (content instanceof Long number) {
      return primitive(number);
    } else if (content instanceof byte[] array) {
      return buffer(start, ByteBuffer.wrap(array));
    } else if (content instanceof ByteBuffer buffer) {
      return buffer(start, buffer);
    } else if (content instanceof BigInteger integer) {
      return content(start, integer.toByteArray());
    } else if (content instanceof BigDecimal decimal) {
      number(decimal.scale(), Integer.BYTES);
      return content(start, decimal.unscaledValue());
    } else if (content.getClass().isArray()) {
      return array(start, content);
    }
    return primitive(bits(content));
  }

  private int primitive(long bits) {
    number('n', 1);
    number(bits, Long.BYTES);
    return Long.BYTES;
  }

  /** Keeps an open node short. */
  void fold(int start) {
    if (size - start >= CHUNK) {
      replaceWithHash(start, Mark.FOLDED);
    }
  }

  /** Ends a node. */
  void seal(int start) {
    mark(Mark.END);
    if (size - start > INLINE || bytes[start] != Mark.NODE.code) {
      replaceWithHash(start, Mark.SEALED);
    }
  }

  /** For a finished node that has to be kept until its siblings are sorted. */
  void shorten(int start) {
    if (size - start > SHORT) {
      replaceWithHash(start, Mark.SHORTENED);
    }
  }

  private void replaceWithHash(int start, Mark mark) {
    byte[] hash = hashFrom(start);
    size = start;
    mark(mark);
    append(hash);
  }

  /** By char, because UTF-8 would give all unpaired surrogates one encoding. */
  private int text(int start, String text) {
    int length = lengthPrefix('t', text.length());
    for (int i = 0; i < length; ) {
      int end = i + Math.min(CHUNK, length - i);
      reserve(3 * (end - i));
      // In locals, which the compiler keeps in registers.
      byte[] into = bytes;
      int at = size;
      for (; i < end; i++) {
        char c = text.charAt(i);
        if (c >= 0x80) {
          into[at++] = (byte) 0x80;
          into[at++] = (byte) (c >>> 8);
        }
        into[at++] = (byte) c;
      }
      size = at;
      fold(start);
    }
    return length;
  }

  private int buffer(int start, ByteBuffer buffer) {
    int length = lengthPrefix('b', buffer.remaining());
    while (buffer.hasRemaining()) {
      int count = Math.min(CHUNK, buffer.remaining());
      reserve(count);
      buffer.get(bytes, size, count);
      size += count;
      fold(start);
    }
    return length;
  }

  private int array(int start, Object array) {
    int length = lengthPrefix('a', Array.getLength(array));
    for (int i = 0; i < length; i++) {
      number(element(array, i), Long.BYTES);
      fold(start);
    }
    return length;
  }

  private int lengthPrefix(char kind, int length) {
    number(kind, 1);
    number(length, Integer.BYTES);
    return length;
  }

  /** Reflection is slow, so the arrays that get large are read directly. */
  private static long element(Object array, int index) {
    if (array instanceof long[] longs) {
      return longs[index];
    } else if (array instanceof int[] ints) {
      return ints[index];
    } else if (array instanceof char[] chars) {
      return chars[index];
    } else if (array instanceof float[] floats) {
      return Double.doubleToLongBits(floats[index]);
    } else if (array instanceof double[] doubles) {
      return Double.doubleToLongBits(doubles[index]);
    }
    return bits(Array.get(array, index));
  }

  private static long bits(Object primitive) {
    if (primitive instanceof Boolean flag) {
      return flag ? 1 : 0;
    } else if (primitive instanceof Character character) {
      return character;
    } else if (primitive instanceof Double || primitive instanceof Float) {
      return Double.doubleToLongBits(((Number) primitive).doubleValue());
    }
    return ((Number) primitive).longValue();
  }

  private void reserve(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(size + more, size + size / 2));
    }
  }
}
