package dev.holdfire.agent.integration.framework.langchain4j;

import dev.langchain4j.service.tool.ToolExecution;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import net.bytebuddy.asm.Advice;

/** Reports each compensating action that succeeds. One that fails has undone nothing for sure. */
final class CompensationAdvice {
  private CompensationAdvice() {}

  @Advice.OnMethodExit(inline = false)
  static void exit(@Advice.Return Map<String, Object> actions) {
    if (!actions.isEmpty()) {
      Compensations.declared();
      actions.replaceAll((tool, action) -> reporting(action));
    }
  }

  /** Older versions have blocking actions. */
  @SuppressWarnings("unchecked")
  private static Object reporting(Object action) {
    if (action instanceof Consumer) {
      return ((Consumer<ToolExecution>) action)
          .andThen(undone -> Compensations.undone(undone.request()));
    }
    if (action instanceof BiConsumer) {
      return ((BiConsumer<ToolExecution, Object>) action)
          .andThen((undone, context) -> Compensations.undone(undone.request()));
    }
    var async = (BiFunction<ToolExecution, Object, CompletableFuture<?>>) action;
    BiFunction<ToolExecution, Object, CompletableFuture<?>> reported =
        (undone, context) ->
            async.apply(undone, context).thenRun(() -> Compensations.undone(undone.request()));
    return reported;
  }
}
