package dev.holdfire.agent.engine.policy;

import dev.holdfire.agent.config.Settings;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of a write that differs from an earlier run's: "A run that differs" in
 * docs/calls.md.
 */
public final class Mismatches {
  /**
   * An earlier run's call that the write may be in other words.
   *
   * @param isByModel whether a model has asked for the write, and can be told what to do
   * @param result as text, where that model may see it
   */
  public record Mismatch(boolean isByModel, @Nullable String result) {}

  private Mismatches() {}

  /** Whether any earlier call could refuse such a write. */
  public static boolean mayRefuse(
      Settings.OnMismatch setting, boolean isByModel, boolean isServed) {
    return switch (setting) {
      case REFUSE -> true;
      case RUN -> false;
      case AUTO -> isByModel || isServed;
    };
  }

  /**
   * Whether one earlier call refuses a write that {@link #mayRefuse may be refused}.
   *
   * @param hasOnlyFailed whether that call was applied in a run that then failed, so that a handler
   *     may be resuming with its next item
   */
  public static boolean refuses(
      Settings.OnMismatch setting, boolean isByModel, BooleanSupplier hasOnlyFailed) {
    return setting == Settings.OnMismatch.REFUSE || isByModel || !hasOnlyFailed.getAsBoolean();
  }
}
