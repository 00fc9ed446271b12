package dev.holdfire;

import org.jspecify.annotations.Nullable;

/** A {@link Mutating#probe probe}'s answer to "did this write happen?". */
public final class ProbeResult {
  private static final ProbeResult NOT_APPLIED = new ProbeResult(Outcome.NOT_APPLIED, null);
  private static final ProbeResult UNKNOWN = new ProbeResult(Outcome.UNKNOWN, null);

  private final Outcome outcome;
  private final @Nullable Object value;

  private ProbeResult(Outcome outcome, @Nullable Object value) {
    this.outcome = outcome;
    this.value = value;
  }

  /**
   * It happened, and the repeat gets {@code value} as its result. For a tool that returns a future,
   * give the future's value. A value that the tool could not return is refused as already applied.
   */
  public static ProbeResult applied(@Nullable Object value) {
    return new ProbeResult(Outcome.APPLIED, value);
  }

  /**
   * It did not happen. The repeat runs, but only once {@code holdfire.probe.settle} has passed
   * since the failure, because a slow request may still land.
   */
  public static ProbeResult notApplied() {
    return NOT_APPLIED;
  }

  /** There is no telling, so the repeat is refused. */
  public static ProbeResult unknown() {
    return UNKNOWN;
  }

  /** {@code APPLIED}, {@code NOT_APPLIED} or {@code UNKNOWN}. */
  public Outcome outcome() {
    return outcome;
  }

  /** The value given to {@link #applied}, else null. */
  public @Nullable Object value() {
    return value;
  }

  @Override
  public String toString() {
    return "ProbeResult[" + outcome + "]";
  }
}
