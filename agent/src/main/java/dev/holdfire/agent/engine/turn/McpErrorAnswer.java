package dev.holdfire.agent.engine.turn;

/** Stands for an answer that is an error: one of JSON-RPC's, or an HTTP status. */
final class McpErrorAnswer extends Exception {
  private static final long serialVersionUID = 1L;

  McpErrorAnswer() {
    super(null, null, false, false);
  }
}
