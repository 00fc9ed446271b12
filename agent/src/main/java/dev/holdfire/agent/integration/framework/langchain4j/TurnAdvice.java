package dev.holdfire.agent.integration.framework.langchain4j;

import dev.langchain4j.invocation.InvocationContext;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.observability.api.event.AiServiceRequestIssuedEvent;
import dev.langchain4j.observability.api.event.AiServiceResponseReceivedEvent;
import dev.langchain4j.service.AiServiceContext;
import dev.langchain4j.service.tool.ToolServiceContext;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Tells a {@link ServiceTurn} when it begins, and where one response ends and the next begins. */
final class TurnAdvice {
  private TurnAdvice() {}

  static final class Memory {
    private Memory() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.This AiServiceContext service, @Advice.Argument(0) Object memory) {
      ServiceTurn.usesMemory(service.toolService, memory);
    }
  }

  static final class Begin {
    private Begin() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(
        @Advice.This Object service,
        @Advice.Argument(0) @Nullable InvocationContext invocation,
        @Advice.Return ToolServiceContext tools) {
      if (invocation != null && !(tools instanceof ToolServiceContext.Empty)) {
        ServiceTurn.of(invocation.invocationId(), invocation.chatMemoryId(), service);
      }
    }
  }

  static final class Asked {
    private Asked() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.This AiServiceRequestIssuedEvent event) {
      ServiceTurn turn = ServiceTurn.find(event.invocationContext().invocationId());
      if (turn != null) {
        turn.asked();
      }
    }
  }

  static final class Answered {
    private Answered() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.This AiServiceResponseReceivedEvent event) {
      ServiceTurn turn = ServiceTurn.find(event.invocationContext().invocationId());
      ChatResponse response = event.response();
      if (turn != null && response.aiMessage().hasToolExecutionRequests()) {
        turn.answered(
            response.id(),
            response,
            response.aiMessage(),
            response.aiMessage().toolExecutionRequests());
      }
    }
  }
}
