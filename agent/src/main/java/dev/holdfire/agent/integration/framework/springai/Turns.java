package dev.holdfire.agent.integration.framework.springai;

import dev.holdfire.agent.engine.turn.Turn;
import dev.holdfire.agent.heap.WeakIdentityMap;
import org.jspecify.annotations.Nullable;

/** Spring AI has no object for a turn, so a turn is known by its tool responses. */
public final class Turns {
  private static final WeakIdentityMap<Object, Turn> TURN_OF_TOOL_RESPONSE =
      new WeakIdentityMap<>();

  private Turns() {}

  public static void responded(Object toolResponse, Turn turn) {
    TURN_OF_TOOL_RESPONSE.put(toolResponse, turn);
  }

  public static @Nullable Turn continuedFrom(Object toolResponse) {
    return TURN_OF_TOOL_RESPONSE.get(toolResponse);
  }
}
