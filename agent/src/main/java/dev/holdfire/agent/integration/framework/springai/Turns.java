package dev.holdfire.agent.integration.framework.springai;

import dev.holdfire.agent.engine.turn.Turn;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.Installed;
import org.jspecify.annotations.Nullable;

/** Spring AI has no object for a turn, so turns and conversations are known by their messages. */
public final class Turns {
  private static final WeakIdentityMap<Object, Object> CONVERSATION_OF_QUESTION =
      new WeakIdentityMap<>();
  private static final WeakIdentityMap<Object, Turn> TURN_OF_TOOL_RESPONSE =
      new WeakIdentityMap<>();

  private Turns() {}

  public static void asking(Object userMessage, @Nullable Object conversationId) {
    if (conversationId == null) {
      CONVERSATION_OF_QUESTION.remove(userMessage);
    } else {
      CONVERSATION_OF_QUESTION.put(userMessage, conversationId);
    }
  }

  public static Turn begin(@Nullable Object userMessage) {
    Object conversation = userMessage == null ? null : CONVERSATION_OF_QUESTION.get(userMessage);
    return conversation == null
        ? Installed.engine().agents().turnWithin(null)
        : Installed.engine().agents().turn(conversation);
  }

  public static void responded(Object toolResponse, Turn turn) {
    TURN_OF_TOOL_RESPONSE.put(toolResponse, turn);
  }

  public static @Nullable Turn continuedFrom(Object toolResponse) {
    return TURN_OF_TOOL_RESPONSE.get(toolResponse);
  }
}
