package dev.holdfire.agent.engine.model;

import dev.holdfire.Outcome;
import dev.holdfire.agent.heap.Held;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One write, as an explanation lists it. */
public record WriteRecord(
    String tool,
    UUID id,
    Held arguments,
    Outcome outcome,
    Map<String, Outcome> items,
    @Nullable String errorClass) {

  /** The same write with the outcome that its transaction has left it. */
  public WriteRecord revised(
      Outcome now, Map<String, Outcome> itemsNow, @Nullable Throwable error) {
    return new WriteRecord(
        tool,
        id,
        arguments,
        now,
        itemsNow,
        errorClass != null ? errorClass : Errors.className(error));
  }
}
