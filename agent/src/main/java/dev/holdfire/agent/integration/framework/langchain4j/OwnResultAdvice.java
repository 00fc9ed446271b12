package dev.holdfire.agent.integration.framework.langchain4j;

import dev.holdfire.agent.heap.WeakIdentityMap;
import java.util.Objects;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments.ToArgument;
import net.bytebuddy.implementation.bytecode.assign.Assigner.Typing;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what Holdfire tells the model out of a {@code ToolExecution}. That is how the application
 * gets a tool's result: from an immediate return, a {@code Result} or a callback.
 */
final class OwnResultAdvice {
  /** By the result, or by its very text where a {@code ToolExecution} takes only that. */
  private static final WeakIdentityMap<Object, Object> OWN = new WeakIdentityMap<>();

  private OwnResultAdvice() {}

  /** Returns the result for the model. */
  @SuppressWarnings("ReferenceEquality")
  static <R> R standingFor(R own, R forModel) {
    if (own != forModel) {
      OWN.put(forModel, own);
    }
    return forModel;
  }

  @Advice.OnMethodEnter(inline = false)
  @AssignReturned.ToArguments(@ToArgument(value = 0, typing = Typing.DYNAMIC))
  static @Nullable Object enter(@Advice.Argument(0) @Nullable Object result) {
    return result == null ? null : Objects.requireNonNullElse(OWN.get(result), result);
  }
}
