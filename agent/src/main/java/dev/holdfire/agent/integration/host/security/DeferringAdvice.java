package dev.holdfire.agent.integration.host.security;

import java.util.Objects;
import java.util.function.Supplier;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.context.SecurityContext;

/** Puts a {@link DeferredContext} around each context that a thread is given to load on demand. */
final class DeferringAdvice {
  private DeferringAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  static @Nullable SecurityContext enter(
      @Advice.FieldValue("contextHolder") ThreadLocal<Supplier<SecurityContext>> contexts) {
    return ContextStore.peek(contexts.get());
  }

  @Advice.OnMethodExit(inline = false)
  static void exit(
      @Advice.FieldValue("contextHolder") ThreadLocal<Supplier<SecurityContext>> contexts,
      @Advice.Argument(0) Supplier<SecurityContext> given,
      @Advice.Enter @Nullable SecurityContext replaced) {
    DeferredContext deferred =
        new DeferredContext(Objects.requireNonNull(contexts.get()), replaced);
    if (given instanceof DeferredContext copied) {
      deferred.willGive(copied.peek());
    }
    contexts.set(deferred);
  }

  /** This filter defers the thread's context again, but changes it only if nobody is signed in. */
  static void anonymousByDefault(Object unusedFilter) {
    DeferredContext deferred = ContextStore.current().deferred();
    if (deferred != null) {
      deferred.willGiveTheReplaced();
    }
  }

  /** A listening strategy defers even a context that it is given outright. */
  static final class Given {
    private Given() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.Argument(0) SecurityContext context) {
      DeferredContext deferred = ContextStore.current().deferred();
      if (deferred != null) {
        deferred.willGive(context);
      }
    }
  }
}
