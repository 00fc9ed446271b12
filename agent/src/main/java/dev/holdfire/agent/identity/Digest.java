package dev.holdfire.agent.identity;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A SHA-256 value. */
public record Digest(long first, long second, long third, long fourth) {
  private static final WalkMemory MEMORY = new WalkMemory(Runtime.getRuntime().maxMemory() / 3);

  /**
   * Digests values by their structure, running none of the application's code and consuming
   * nothing. What cannot be read counts by its identity.
   */
  public static Digest of(@Nullable Object... values) {
    return fromBytes(new GraphWalk(MEMORY).digest(values));
  }

  public static Digest fromBytes(byte[] bytes) {
    return new Digest(word(bytes, 0), word(bytes, 1), word(bytes, 2), word(bytes, 3));
  }

  private static long word(byte[] bytes, int index) {
    return (long) Encoder.LONGS.get(bytes, index * Long.BYTES);
  }

  public byte[] toBytes() {
    ByteBuffer hash = ByteBuffer.allocate(4 * Long.BYTES);
    return hash.putLong(first).putLong(second).putLong(third).putLong(fourth).array();
  }

  /** Stands for this very object in a digest, whatever its state. */
  public static Object identityOf(Object value) {
    return Serial.of(value);
  }

  /** Whether reading the value would use it up, so that it can be handed out only once. */
  public static boolean isOneShot(@Nullable Object value) {
    return value != null && Shapes.isOneShot(value.getClass());
  }

  /** Its words are random already. */
  @Override
  public int hashCode() {
    return (int) third;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Digest that
        && first == that.first
        && second == that.second
        && third == that.third
        && fourth == that.fourth;
  }

  long[] words() {
    return new long[] {first, second, third, fourth};
  }

  @Override
  public String toString() {
    HexFormat hex = HexFormat.of();
    return hex.toHexDigits(first)
        + hex.toHexDigits(second)
        + hex.toHexDigits(third)
        + hex.toHexDigits(fourth);
  }
}
