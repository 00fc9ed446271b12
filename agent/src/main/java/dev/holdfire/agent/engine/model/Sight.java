package dev.holdfire.agent.engine.model;

/**
 * Whether the hooks that evidence rests on are all in place. If not, seeing nothing is no proof.
 */
public final class Sight {
  private static volatile boolean isLost;

  private Sight() {}

  /** From here on every tool has {@code evidence=off}. */
  public static void lose() {
    isLost = true;
  }

  static boolean isLost() {
    return isLost;
  }
}
