package dev.holdfire.agent.identity;

import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The first values of many digests, hashed once. A few plain values after them need no walk. The
 * result is always that of {@link Digest#of} for all the values.
 */
public final class Prefix {
  /** More values might fill a chunk, which the walk would fold. */
  private static final int MAX_VALUES = Encoder.CHUNK / Encoder.INLINE - 1;

  private final @Nullable Object[] first;
  private final @Nullable MessageDigest absorbed;

  /** The values must not change. */
  public Prefix(@Nullable Object... first) {
    Encoder out = new Encoder();
    out.mark(Encoder.Mark.NODE);
    this.first = first;
    this.absorbed = writeLeaves(out, first) ? out.absorb(0, Sha256.create()) : null;
  }

  public Digest followedBy(@Nullable Object... more) {
    if (absorbed != null && first.length + more.length <= MAX_VALUES) {
      Encoder out = new Encoder();
      MessageDigest sha = writeLeaves(out, more) ? Sha256.copy(absorbed) : null;
      if (sha != null) {
        return Digest.fromBytes(out.absorb(0, sha).digest());
      }
    }
    @Nullable Object[] all = Arrays.copyOf(first, first.length + more.length);
    System.arraycopy(more, 0, all, first.length, more.length);
    return Digest.of(all);
  }

  /** Looks at all first, so that no large value is read twice. */
  private static boolean writeLeaves(Encoder out, @Nullable Object[] values) {
    for (Object value : values) {
      if (Shapes.leafOf(value) == null) {
        return false;
      }
    }
    try {
      for (Object value : values) {
        out.leaf(Objects.requireNonNull(Shapes.leafOf(value)), value == null ? "" : value);
      }
      return true;
    } catch (RuntimeException | LinkageError unreadable) {
      return false;
    }
  }
}
