package dev.holdfire.agent.weave.hook;

import dev.holdfire.agent.engine.guard.Guard;
import dev.holdfire.agent.engine.tool.ToolMethod;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * Guards Kotlin's suspend functions. The compiler gives each a continuation as its last parameter,
 * through which the result comes if the function suspends.
 */
public interface SuspendFunctions {
  /** A call whose body runs. */
  interface Begun {
    /** The method has returned or thrown. Returns what to give in place of its result, or null. */
    @Nullable Object exit(@Nullable Object returned, @Nullable Throwable thrown);
  }

  static boolean isSuspend(String methodDescriptor) {
    return methodDescriptor.endsWith("Lkotlin/coroutines/Continuation;)Ljava/lang/Object;");
  }

  /**
   * As {@link Guard#enter}, with a {@link Begun} in place of a call. It may replace the last
   * argument.
   */
  @Nullable Object enter(
      Guard guard, ToolMethod method, @Nullable Object receiver, @Nullable Object[] arguments);

  /** Calls a suspend function with these arguments, and blocks until it has completed. */
  @Nullable Object await(Method function, @Nullable Object receiver, @Nullable Object[] arguments)
      throws InterruptedException;
}
