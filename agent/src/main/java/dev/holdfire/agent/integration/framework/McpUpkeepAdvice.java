package dev.holdfire.agent.integration.framework;

import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Runs a client's blocking method as {@link McpUpkeep}. */
public final class McpUpkeepAdvice {
  private McpUpkeepAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  static @Nullable Object enter(@Advice.Origin("#m") String method) {
    McpUpkeep upkeep = McpUpkeep.begin(!method.equals("close") && !method.startsWith("start"));
    if (upkeep != null) {
      upkeep.enter();
    }
    return upkeep;
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  static void exit(
      @Advice.Enter @Nullable Object entered, @Advice.Thrown @Nullable Throwable error) {
    if (entered instanceof McpUpkeep upkeep) {
      upkeep.leave();
      upkeep.end(error);
    }
  }
}
