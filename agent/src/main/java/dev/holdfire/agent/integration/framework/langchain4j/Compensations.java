package dev.holdfire.agent.integration.framework.langchain4j;

import dev.holdfire.agent.engine.turn.ToolDispatch;
import dev.holdfire.agent.heap.WeakIdentityMap;

/** The requests that a compensating action may come to undo. */
final class Compensations {
  private static final WeakIdentityMap<Object, ToolDispatch> BY_TOOL_CALL = new WeakIdentityMap<>();
  private static volatile boolean anyDeclared;

  private Compensations() {}

  static void declared() {
    anyDeclared = true;
  }

  static void executing(Object toolCall, ToolDispatch dispatch) {
    if (anyDeclared) {
      BY_TOOL_CALL.put(toolCall, dispatch);
    }
  }

  static void undone(Object toolCall) {
    ToolDispatch dispatch = BY_TOOL_CALL.remove(toolCall);
    if (dispatch != null) {
      dispatch.compensated();
    }
  }
}
