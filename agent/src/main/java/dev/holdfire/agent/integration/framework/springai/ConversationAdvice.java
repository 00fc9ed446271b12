package dev.holdfire.agent.integration.framework.springai;

import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.client.ChatClientRequest;

/** Notes the conversation at every advisor, since any of them may set it or copy the question. */
final class ConversationAdvice {
  private ConversationAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  static void enter(@Advice.Argument(0) @Nullable ChatClientRequest request) {
    if (request != null) {
      Turns.asking(
          request.prompt().getUserMessage(), request.context().get("chat_memory_conversation_id"));
    }
  }
}
