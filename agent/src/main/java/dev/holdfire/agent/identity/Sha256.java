package dev.holdfire.agent.identity;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.jspecify.annotations.Nullable;

/** A class of its own, so that security providers load at the first call and not at start-up. */
public final class Sha256 {
  private static final MessageDigest PROTOTYPE = lookUp();

  private Sha256() {}

  public static MessageDigest create() {
    MessageDigest copy = copy(PROTOTYPE);
    return copy != null ? copy : lookUp();
  }

  /** Null under a provider that makes no copies. */
  static @Nullable MessageDigest copy(MessageDigest state) {
    try {
      return (MessageDigest) state.clone();
    } catch (CloneNotSupportedException e) {
      return null;
    }
  }

  private static MessageDigest lookUp() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
