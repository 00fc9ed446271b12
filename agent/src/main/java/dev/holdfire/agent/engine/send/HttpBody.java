package dev.holdfire.agent.engine.send;

import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.identity.Sha256;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/**
 * The digest of a request's body. Either the body is {@link #stored}, and is read only if a write
 * has failed, or its integration reports the bytes that the client is about to pass on.
 */
public final class HttpBody {
  /** No more than this is kept from the wire while a body may yet prove to be a repeat. */
  public static final int MAX_HELD_BYTES = 1 << 20;

  public static final long UNKNOWN_LENGTH = -1;

  private final boolean isOneShot;
  private volatile long length;
  private volatile @Nullable Digest digest;
  private volatile @Nullable Source stored;
  private volatile boolean isHeldBack;
  private @Nullable ComparedWrite owner;
  private @Nullable MessageDigest soFar;
  private long count;
  private @Nullable IOException refusal;

  /** Bytes that can be written out. */
  public interface Source {
    void writeTo(OutputStream out) throws IOException;
  }

  private HttpBody(long length, @Nullable Source stored, boolean isOneShot) {
    this.length = length;
    this.stored = stored;
    this.isOneShot = isOneShot;
  }

  public static HttpBody none() {
    return stored(0, out -> {});
  }

  /** One that can be read any number of times with no effect, such as an array or a file. */
  public static HttpBody stored(long length, Source bytes) {
    return new HttpBody(length, bytes, false);
  }

  /** One whose bytes are reported by {@link #add} and {@link #end}. */
  public static HttpBody passing(long length) {
    return new HttpBody(length, null, false);
  }

  /** The same for one that can be read only once. It is never held back or stopped. */
  public static HttpBody oneShot(long length) {
    return new HttpBody(length, null, true);
  }

  /**
   * Whether to keep the request from the wire, head and all, until {@link #isHeldBack} turns false.
   * Its headers may change until then. An integration that cannot do so does not ask.
   */
  public boolean holdBack() {
    ComparedWrite request = owner;
    isHeldBack = !isOneShot && digest == null && request != null && request.mayProveRepeat();
    return isHeldBack;
  }

  public boolean isHeldBack() {
    return isHeldBack;
  }

  /**
   * These bytes are passed on next. Their position does not move.
   *
   * @throws IOException if they would complete a request that must not be sent
   */
  public void add(ByteBuffer bytes) throws IOException {
    if (refusal != null) {
      throw refusal;
    } else if (digest != null) {
      return;
    }
    count += bytes.remaining();
    digestSoFar().update(bytes.duplicate());
    if (count == length) {
      end();
    } else if (count > MAX_HELD_BYTES) {
      isHeldBack = false;
    }
  }

  /**
   * The body's end is passed on next. It may be told more than once.
   *
   * @throws IOException if the request must not be sent
   */
  public void end() throws IOException {
    if (digest == null) {
      finish();
      try {
        if (owner != null) {
          owner.judge(isHeldBack);
        }
      } catch (IOException refused) {
        refusal = refused;
      }
      isHeldBack = false;
    }
    if (refusal != null) {
      throw refusal;
    }
  }

  /** A stream that reports what it is given, and then passes that on. */
  public OutputStream watching(OutputStream wire) {
    return new OutputStream() {
      @Override
      public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int size) throws IOException {
        add(ByteBuffer.wrap(bytes, offset, size));
        wire.write(bytes, offset, size);
      }

      @Override
      public void flush() throws IOException {
        wire.flush();
      }

      @Override
      public void close() throws IOException {
        end();
        wire.close();
      }
    };
  }

  void belongsTo(ComparedWrite request) {
    owner = request;
  }

  boolean isOneShot() {
    return isOneShot;
  }

  boolean isStored() {
    return stored != null;
  }

  /** Whether the bytes are all known, or can be. */
  boolean isWhole() {
    return stored != null || digest != null;
  }

  boolean mayEqual(HttpBody other) {
    return length < 0 || other.length < 0 || length == other.length;
  }

  boolean isSameAs(HttpBody other) {
    Digest own = mayEqual(other) && other.isWhole() ? digest() : null;
    return own != null && own.equals(other.digest());
  }

  /** Null if the body has not passed in full, or cannot be read. */
  synchronized @Nullable Digest digest() {
    Source source = stored;
    if (source != null) {
      HttpBody copy = passing(UNKNOWN_LENGTH);
      try {
        source.writeTo(copy.watching(OutputStream.nullOutputStream()));
        copy.end();
        length = copy.length;
        digest = copy.digest;
      } catch (IOException | RuntimeException unreadable) {
        // The client meets the same error, and reports it.
      }
      stored = null;
    }
    return digest;
  }

  private void finish() {
    length = count;
    digest = Digest.fromBytes(digestSoFar().digest());
    soFar = null;
  }

  private MessageDigest digestSoFar() {
    if (soFar == null) {
      soFar = Sha256.create();
    }
    return soFar;
  }
}
