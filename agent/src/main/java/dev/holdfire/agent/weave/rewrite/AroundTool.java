package dev.holdfire.agent.weave.rewrite;

import dev.holdfire.agent.link.HoldfireLink;
import dev.holdfire.agent.weave.find.ClassFiles;
import java.util.function.Supplier;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.implementation.bytecode.assign.Assigner;
import org.jspecify.annotations.Nullable;

/** The code that is inlined around the body of each tool. */
final class AroundTool {
  static final Advice ADVICE = Advice.to(AroundTool.class, ClassFiles.AGENT_CLASSES);

  private AroundTool() {}

  /** The same for a suspend function, whose continuation the guard replaces. */
  static final class Suspending {
    static final Advice ADVICE =
        Advice.to(Suspending.class, AroundTool.class, ClassFiles.AGENT_CLASSES);

    private Suspending() {}

    @Advice.OnMethodEnter(skipOn = Supplier.class)
    @SuppressWarnings("UnusedVariable") // Assigning the parameter sets the method's arguments.
    static @Nullable Object enter(
        @Advice.Origin Class<?> type,
        @Advice.Origin("#m#d") String method,
        @Advice.This(optional = true) @Nullable Object receiver,
        @Advice.AllArguments(readOnly = false, typing = Assigner.Typing.DYNAMIC)
            @Nullable Object[] arguments) {
      @Nullable Object[] given = arguments;
      Object entered = HoldfireLink.agent.enter(type, method, receiver, given);
      arguments = given;
      return entered;
    }
  }

  @Advice.OnMethodEnter(skipOn = Supplier.class)
  static @Nullable Object enter(
      @Advice.Origin Class<?> type,
      @Advice.Origin("#m#d") String method,
      @Advice.This(optional = true) @Nullable Object receiver,
      @Advice.AllArguments @Nullable Object[] arguments) {
    return HoldfireLink.agent.enter(type, method, receiver, arguments);
  }

  @Advice.OnMethodExit(onThrowable = Throwable.class)
  @SuppressWarnings("UnusedVariable") // Assigning the parameter sets the method's result.
  static void exit(
      @Advice.Enter @Nullable Object entered,
      @Advice.Return(readOnly = false, typing = Assigner.Typing.DYNAMIC) @Nullable Object returned,
      @Advice.Thrown @Nullable Throwable thrown) {
    if (entered instanceof Supplier<?> answer) {
      returned = answer.get();
    } else if (entered != null) {
      Object replacement = HoldfireLink.agent.exit(entered, returned, thrown);
      if (replacement != null) {
        returned = replacement;
      }
    }
  }
}
