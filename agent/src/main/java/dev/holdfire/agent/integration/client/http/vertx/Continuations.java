package dev.holdfire.agent.integration.client.http.vertx;

import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.send.SendFrames;
import io.vertx.core.Handler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Objects;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments.ToArgument;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what a write chains to a future or a timer inside that write. It runs on an event loop,
 * where the next request of the chain would otherwise belong to no call.
 */
final class Continuations {
  private Continuations() {}

  static <T> Handler<T> inFrames(@Nullable Frame captured, Handler<T> handler) {
    return event -> Frames.run(captured, () -> handler.handle(event));
  }

  static final class Listener {
    private Listener() {}

    /** A proxy, since each major version has another interface for listeners. */
    @Advice.OnMethodEnter(inline = false)
    @AssignReturned.ToArguments(@ToArgument(value = 0, typing = DYNAMIC))
    static @Nullable Object enter(@Advice.This Object future, @Advice.Argument(0) Object listener) {
      if (!SendFrames.isInsideWrite()) {
        return null;
      }
      Frame captured = Frames.capture();
      Class<?> type = LISTENERS.get(future.getClass());
      return Proxy.newProxyInstance(
          type.getClassLoader(),
          new Class<?>[] {type},
          (proxy, method, arguments) -> call(captured, listener, method, arguments));
    }

    private static final ClassValue<Class<?>> LISTENERS =
        new ClassValue<>() {
          @Override
          protected Class<?> computeValue(Class<?> future) {
            return Arrays.stream(future.getMethods())
                .filter(method -> method.getName().equals("addListener"))
                .findFirst()
                .orElseThrow()
                .getParameterTypes()[0];
          }
        };

    private static @Nullable Object call(
        @Nullable Frame captured, Object listener, Method method, Object[] arguments)
        throws Throwable {
      Frame displaced = Frames.resume(captured);
      try {
        return method.invoke(listener, arguments);
      } catch (InvocationTargetException thrown) {
        throw Objects.requireNonNull(thrown.getCause());
      } finally {
        Frames.restore(displaced);
      }
    }
  }

  static final class Timer {
    private Timer() {}

    @Advice.OnMethodEnter(inline = false)
    @AssignReturned.ToArguments(@ToArgument(1))
    static @Nullable Handler<Long> enter(@Advice.Argument(1) Handler<Long> handler) {
      return SendFrames.isInsideWrite() ? inFrames(Frames.capture(), handler) : null;
    }
  }
}
