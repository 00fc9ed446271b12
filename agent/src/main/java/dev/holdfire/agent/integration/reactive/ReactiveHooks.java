package dev.holdfire.agent.integration.reactive;

import dev.holdfire.agent.engine.call.LazyBodyRun;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.weave.hook.Hook;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.matcher.ElementMatcher;
import org.jspecify.annotations.Nullable;

/** The hooks whose advice is the same for every library. */
public final class ReactiveHooks {
  private ReactiveHooks() {}

  /**
   * Where a library hands a task to an executor that may not be the JDK's, such as an event loop.
   */
  public static Hook task(
      String type, ElementMatcher<? super MethodDescription> in, Hook.When when, String called) {
    return new Hook.AtCall(type, in, when, called, Tasks.class, "follow");
  }

  /** Where it takes a future, as the first argument, to make a lazy value of. */
  public static Hook future(String type, ElementMatcher<? super MethodDescription> methods) {
    return new Hook.Around(type, methods, Futures.class);
  }

  static final class Tasks {
    private Tasks() {}

    static Runnable follow(Runnable task, @Nullable Object unusedCaller) {
      Frame frame = Frames.capture();
      return frame == null ? task : () -> Frames.run(frame, task);
    }
  }

  static final class Futures {
    private Futures() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.Argument(0) @Nullable Object future) {
      if (future != null) {
        LazyBodyRun.adapts(future);
      }
    }
  }
}
