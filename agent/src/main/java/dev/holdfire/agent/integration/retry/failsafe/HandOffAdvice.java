package dev.holdfire.agent.integration.retry.failsafe;

import dev.failsafe.spi.Scheduler;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.heap.WeakIdentityMap;
import java.util.Optional;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments.ToArgument;
import org.jspecify.annotations.Nullable;

/** Carries frames where an asynchronous execution changes threads. */
final class HandOffAdvice {
  private HandOffAdvice() {}

  /** The application's scheduler may be an event loop, or another that no hook follows. */
  static final class Created {
    private Created() {}

    @Advice.OnMethodEnter(inline = false)
    @Advice.AssignReturned.ToArguments(@ToArgument(1))
    static Scheduler enter(@Advice.Argument(1) Scheduler scheduler) {
      return (task, delay, unit) ->
          scheduler.schedule(Frames.bound(Frames.capture(), task), delay, unit);
    }
  }

  /**
   * {@code AsyncExecution.record} runs all policies again, mostly from inside the attempt. They
   * belong where the execution began, or a fallback would be abandoned with that attempt.
   */
  static final class RunPolicies {
    private static final WeakIdentityMap<Object, Optional<Frame>> BEGAN = new WeakIdentityMap<>();

    private RunPolicies() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter(
        @Advice.FieldValue("asyncExecution") boolean isRecordedByHand,
        @Advice.FieldValue("future") Object future) {
      Frame here = Frames.capture();
      return Frames.resume(
          isRecordedByHand
              ? BEGAN.computeIfAbsent(future, () -> Optional.ofNullable(here)).orElse(null)
              : here);
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Enter @Nullable Object displaced) {
      Frames.restore((Frame) displaced);
    }
  }
}
