package dev.holdfire.agent.ledger.json;

import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import java.io.IOException;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/**
 * A result as JSON, with the digest that the original had. What is rebuilt must have the same, so a
 * subclass, a lost field, a changed class or damaged text gives no result and never a wrong one.
 */
public record StoredResult(String json, Digest digest) {
  /** Most writes return nothing, and need not load the JSON library. */
  private static final StoredResult NULL = new StoredResult("null", digestOf(null));

  /** Null unless the value is plain data within the limits. It runs no application code. */
  public static @Nullable StoredResult of(@Nullable Object value) {
    try {
      return value == null ? NULL : new StoredResult(ResultWriter.write(value), digestOf(value));
    } catch (IOException | RuntimeException | LinkageError | StackOverflowError notStorable) {
      return null;
    }
  }

  /** Null if no equal value of the declared type can be built. */
  public Held.@Nullable Box rebuild(Type declared, @Nullable Object receiver) {
    if (equals(NULL)) {
      return Held.Box.of(null);
    }
    try {
      return ResultReader.read(json, declared, receiver, value -> digestOf(value).equals(digest));
    } catch (IOException | RuntimeException | LinkageError | StackOverflowError notReadable) {
      return null;
    }
  }

  public Held held() {
    return Held.ofOwn(this, json.length());
  }

  private static Digest digestOf(@Nullable Object value) {
    return Digest.of(new @Nullable Object[] {value});
  }
}
