package dev.holdfire;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One write behind an error, as {@link Holdfire#explain} lists it. */
public final class WriteReport {
  private final String tool;
  private final String id;
  private final List<@Nullable Object> arguments;
  private final Outcome outcome;
  private final Map<String, Outcome> items;
  private final @Nullable String errorClass;

  WriteReport(
      String tool,
      String id,
      List<@Nullable Object> arguments,
      Outcome outcome,
      Map<String, Outcome> items,
      @Nullable String errorClass) {
    this.tool = tool;
    this.id = id;
    this.arguments = arguments;
    this.outcome = outcome;
    this.items = items;
    this.errorClass = errorClass;
  }

  /** The tool's name. */
  public String tool() {
    return tool;
  }

  /** The invocation id, as {@link Holdfire#resolve} takes it. */
  public String id() {
    return id;
  }

  /** The call's own argument objects, not copies. Empty if the agent no longer holds them. */
  public List<@Nullable Object> arguments() {
    return arguments;
  }

  /** The outcome when the error was seen. A write that was still running is {@code UNKNOWN}. */
  public Outcome outcome() {
    return outcome;
  }

  /** What the tool reported through {@link Invocation#item}, in order. */
  public Map<String, Outcome> items() {
    return items;
  }

  /** The class name of what the write threw, or null if it threw nothing. */
  public @Nullable String errorClass() {
    return errorClass;
  }

  /** Includes the arguments, so take care where it is logged. */
  @Override
  public String toString() {
    return "WriteReport[tool=%s, id=%s, arguments=%s, outcome=%s, items=%s, errorClass=%s]"
        .formatted(tool, id, arguments, outcome, items, errorClass);
  }
}
