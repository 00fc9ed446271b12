package dev.holdfire.agent.integration.framework.mcp;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.Errors;
import dev.holdfire.agent.engine.turn.NamedTool;
import net.bytebuddy.asm.Advice;

/**
 * Spring AI turns what an {@code @McpTool} method throws into a result, which keeps only a text.
 */
final class CaughtErrorAdvice {
  private CaughtErrorAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  static void enter(@Advice.Argument(0) Throwable caught) {
    Call call = Call.nearestTo(Frames.current());
    if (call != null && call.method() instanceof NamedTool) {
      // Reflection wraps an Error in an exception.
      call.observations()
          .errorBecameResult(
              Errors.chain(caught).stream()
                  .filter(Error.class::isInstance)
                  .findFirst()
                  .orElse(caught));
    }
  }
}
