package dev.holdfire.agent.integration.framework.langchain4j;

import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.integration.framework.langchain4j.turn.ServiceTurn;
import dev.langchain4j.invocation.InvocationContext;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.observability.api.event.AiServiceEvent;
import dev.langchain4j.observability.api.event.AiServiceRequestIssuedEvent;
import dev.langchain4j.observability.api.event.AiServiceResponseReceivedEvent;
import dev.langchain4j.service.AiServiceContext;
import dev.langchain4j.service.tool.ToolServiceContext;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Tells a {@link ServiceTurn} when it begins, where each response ends, and when it fails. */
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
      asked(ServiceTurn.find(event.invocationContext().invocationId()));
    }
  }

  /** Before 1.11 no event marks a request, but a streaming service makes a handler for each. */
  static final class Streaming {
    private Streaming() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.FieldValue("invocationContext") InvocationContext invocation) {
      asked(ServiceTurn.find(invocation.invocationId()));
    }
  }

  static final class Answered {
    private Answered() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.This AiServiceResponseReceivedEvent event) {
      answered(ServiceTurn.find(event.invocationContext().invocationId()), event.response());
    }
  }

  static final class Failed {
    private Failed() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.This AiServiceEvent event) {
      failed(ServiceTurn.find(event.invocationContext().invocationId()));
    }
  }

  /** Before 1.24 no event tells of a cancelled stream, but each chunk comes with its handle. */
  static final class Chunk {
    private Chunk() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(
        @Advice.FieldValue("invocationContext") InvocationContext invocation,
        @Advice.Argument(1) Object chunkContext) {
      ServiceTurn turn = ServiceTurn.find(invocation.invocationId());
      Object handle = turn == null ? null : Classes.readField(chunkContext, "streamingHandle");
      if (turn != null && handle != null) {
        turn.streamsUnder(handle);
      }
    }
  }

  static void failed(@Nullable ServiceTurn turn) {
    if (turn != null) {
      turn.failed();
    }
  }

  static void asked(@Nullable ServiceTurn turn) {
    if (turn != null) {
      turn.asked();
    }
  }

  static void answered(@Nullable ServiceTurn turn, ChatResponse response) {
    if (turn != null && response.aiMessage().hasToolExecutionRequests()) {
      turn.answered(
          response.id(),
          response,
          response.aiMessage(),
          response.aiMessage().toolExecutionRequests());
    }
  }
}
