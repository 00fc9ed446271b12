package dev.holdfire.agent.telemetry.signal;

import java.util.Map;

/** The application's logging library. Only the log's thread asks it to take lines. */
public interface Logging {
  /** The logger's name, which users configure. */
  String NAME = "dev.holdfire";

  /** False while whatever it is given would be dropped, whatever its level. */
  boolean takesLines();

  /** A copy of this thread's MDC. */
  Map<String, String> context();

  void write(String level, String text, Map<String, String> context);
}
