package dev.holdfire.agent.integration.framework;

import dev.holdfire.agent.engine.turn.ToolDispatch;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Tells a request which Java method answers it. */
public final class Receivers {
  private Receivers() {}

  /** The receiver is null for a static method. */
  public static void expect(ToolDispatch dispatch, @Nullable Object receiver, Method method) {
    dispatch.expectMethod(
        receiver == null ? method.getDeclaringClass() : receiver.getClass(), method.getName());
  }
}
