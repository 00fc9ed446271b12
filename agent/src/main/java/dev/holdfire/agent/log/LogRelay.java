package dev.holdfire.agent.log;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Takes the log somewhere else than standard error, which gets the lines that it cannot take. */
public interface LogRelay {
  /**
   * A line on its way.
   *
   * @param delivery runs on the log's thread, may wait, and tells whether the line was taken
   */
  record Line(String text, BooleanSupplier delivery) {}

  /** Runs on the thread that logs, and never waits. The text is one line already. */
  Line prepare(String level, String text, @Nullable LogSubject subject);

  /** Whether lines may be waiting for it to become ready, so that a flush would be in vain. */
  boolean isHolding();

  /** For the exit: no line may wait any longer. */
  void stopHolding();
}
