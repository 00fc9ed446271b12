package dev.holdfire.agent.integration.retry.micronaut;

import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.retry.RetryAttempt;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments.ToArgument;
import org.jspecify.annotations.Nullable;

/** The forms that call a method again: blocking, and with a {@code CompletionStage}. */
final class CallAdvice {
  private CallAdvice() {}

  static void attemptBegins(Object library) {
    tell(Execution::beginAttempt);
  }

  static void libraryRuns(Object library) {
    tell(execution -> execution.loop.leaveThread());
  }

  /** Not on the future itself: when a caller cancels that, the library goes on retrying. */
  static void completing(Object library) {
    tell(execution -> execution.loop.end());
  }

  /** A call that was under way when the agent was attached has none. */
  private static void tell(Consumer<Execution> news) {
    Execution execution = Execution.current();
    if (execution != null) {
      news.accept(execution);
    }
  }

  /** The method that runs a blocking loop, or the first attempt of a stage. */
  static final class Call {
    private Call() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter() {
      return Execution.makeCurrent(new Execution());
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(
        @Advice.Enter @Nullable Object outer, @Advice.Thrown @Nullable Throwable thrown) {
      Objects.requireNonNull(Execution.makeCurrent((Execution) outer)).returned(thrown);
    }
  }

  /** Begins the attempts of a stage. The library passes it from each attempt to the next. */
  private record Stages(Execution execution, Supplier<Object> method) implements Supplier<Object> {
    static Supplier<Object> of(Supplier<Object> method) {
      Execution execution = Execution.current();
      if (execution == null || method instanceof Stages) {
        return method;
      }
      execution.goOnInStage();
      return new Stages(execution, method);
    }

    static BiConsumer<Object, Throwable> deciding(
        Supplier<Object> method, BiConsumer<Object, Throwable> library) {
      return method instanceof Stages stages
          ? (value, error) ->
              stages.execution.attemptEnded(error, () -> library.accept(value, error))
          : library;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Micronaut gets it, as the attempt's stage.
    public Object get() {
      RetryAttempt attempt = execution.nextAttempt();
      try {
        return Frames.call(attempt, method);
      } catch (RuntimeException error) {
        // Version 4 loses what a later attempt throws, and a refusal must not hang its caller.
        if (attempt.hasRefused()) {
          return CompletableFuture.failedFuture(error);
        }
        throw error;
      }
    }
  }

  /** Version 4 makes the callback of each stage here, after it has begun the first attempt. */
  static final class Callback4 {
    private Callback4() {}

    @Advice.OnMethodEnter(inline = false)
    @Advice.AssignReturned.ToArguments(@ToArgument(3))
    static Supplier<Object> enter(@Advice.Argument(3) Supplier<Object> method) {
      return Stages.of(method);
    }

    @Advice.OnMethodExit(inline = false)
    @Advice.AssignReturned.ToReturned
    static BiConsumer<Object, Throwable> exit(
        @Advice.Enter Supplier<Object> stages,
        @Advice.Return BiConsumer<Object, Throwable> callback) {
      return Stages.deciding(stages, callback);
    }
  }

  static final class FirstStage5 {
    private FirstStage5() {}

    @Advice.OnMethodEnter(inline = false)
    @Advice.AssignReturned.ToArguments(@ToArgument(0))
    static Supplier<Object> enter(@Advice.Argument(0) Supplier<Object> method) {
      return Stages.of(method);
    }
  }

  static final class Callback5 {
    private Callback5() {}

    @Advice.OnMethodExit(inline = false)
    @Advice.AssignReturned.ToReturned
    static BiConsumer<Object, Throwable> exit(
        @Advice.Argument(1) Supplier<Object> stages,
        @Advice.Return BiConsumer<Object, Throwable> callback) {
      return Stages.deciding(stages, callback);
    }
  }
}
