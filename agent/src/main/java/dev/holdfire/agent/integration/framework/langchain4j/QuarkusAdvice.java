package dev.holdfire.agent.integration.framework.langchain4j;

import dev.holdfire.agent.integration.framework.langchain4j.turn.ServiceTurn;
import dev.langchain4j.invocation.InvocationContext;
import java.util.UUID;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Where a turn of a Quarkus AI service begins, and where its stream is cancelled. */
final class QuarkusAdvice {
  private QuarkusAdvice() {}

  /**
   * A {@code TokenStream} gets a context of its own, with a memory id alone, and none by which to
   * find its turn.
   */
  static InvocationContext withTurn(InvocationContext given, @Nullable Object none) {
    if (given.invocationId() != null) {
      return given;
    }
    UUID id = UUID.randomUUID();
    ServiceTurn.of(id, given.chatMemoryId(), null);
    return InvocationContext.builder().invocationId(id).chatMemoryId(given.chatMemoryId()).build();
  }

  static final class Invoked {
    private Invoked() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.Argument(1) InvocationContext invocation) {
      ServiceTurn.of(invocation.invocationId(), invocation.chatMemoryId(), null);
    }
  }

  /** A {@code Multi} asks for its stream's handle only to cancel that. */
  static final class Cancelled {
    private Cancelled() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.FieldValue("invocationContext") InvocationContext invocation) {
      ServiceTurn turn = ServiceTurn.find(invocation.invocationId());
      if (turn != null) {
        turn.failed();
      }
    }
  }
}
