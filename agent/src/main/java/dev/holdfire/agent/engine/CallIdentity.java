package dev.holdfire.agent.engine;

import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.identity.Digest;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Which call an attempt belongs to.
 *
 * @param digest of the scope, the tool, and the caller's key or else the arguments
 * @param boundArguments the digest of the arguments, if there is a key
 */
record CallIdentity(Digest digest, @Nullable Digest boundArguments) {
  private static final char BY_KEY = 'k';
  private static final char BY_ARGUMENTS = 'a';
  private static final int BEFORE_ARGUMENTS = 3;

  static CallIdentity of(
      Object scope,
      Tool tool,
      @Nullable String key,
      @Nullable Object receiver,
      @Nullable Object[] arguments) {
    @Nullable Object[] parts = new Object[BEFORE_ARGUMENTS + Math.max(1, arguments.length)];
    int count = BEFORE_ARGUMENTS;
    for (int i = 0; i < arguments.length; i++) {
      if (tool.counts(i)) {
        parts[count++] = arguments[i];
      }
    }
    if (key != null) {
      return new CallIdentity(
          Digest.of(scope, tool.id(), BY_KEY, key),
          Digest.of(Arrays.copyOfRange(parts, BEFORE_ARGUMENTS, count)));
    }
    if (count == BEFORE_ARGUMENTS && receiver != null) {
      parts[count++] = Digest.identityOf(receiver);
    }
    parts[0] = scope;
    parts[1] = tool.id();
    parts[2] = BY_ARGUMENTS;
    return new CallIdentity(
        Digest.of(count == parts.length ? parts : Arrays.copyOf(parts, count)), null);
  }

  /** Null and blank are no key. The application's {@code toString} is never called. */
  static @Nullable String callersKey(Tool tool, @Nullable Object[] arguments) {
    return asText(tool.keyParameter() == Tool.NO_KEY ? null : arguments[tool.keyParameter()]);
  }

  static @Nullable String asText(@Nullable Object value) {
    Object key = value;
    if (key instanceof Optional<?> optional) {
      key = optional.orElse(null);
    }
    if (key == null) {
      return null;
    }
    if (key instanceof Enum<?> constant) {
      return constant.name();
    }
    boolean readsAsText =
        key instanceof CharSequence
            || key instanceof Number
            || key instanceof UUID
            || key instanceof Character;
    String text = (readsAsText && Classes.isJdk(key.getClass()) ? key : Digest.of(key)).toString();
    return text.isBlank() ? null : text;
  }

  /** For a method that is called inside another of the same name, and must not meet it. */
  CallIdentity qualifiedBy(String signature) {
    return new CallIdentity(Digest.of(digest, signature), boundArguments);
  }
}
