package dev.holdfire.agent.integration.framework.langchain4j;

import dev.holdfire.agent.engine.retry.RetryLoop;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.Installed;
import dev.langchain4j.agentic.agent.AgentInvocationException;
import dev.langchain4j.agentic.agent.ErrorRecoveryResult;
import dev.langchain4j.agentic.internal.AgentInvocationArguments;
import dev.langchain4j.agentic.internal.AgentInvoker;
import dev.langchain4j.agentic.scope.DefaultAgenticScope;
import java.util.List;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Each run of an agent is an attempt. The framework retries by recursion, on the same thread. */
final class AgenticAdvice {
  private static final ThreadLocal<@Nullable RetryLoop> FAILED = new ThreadLocal<>();
  private static final ThreadLocal<@Nullable RetryLoop> RETRYING = new ThreadLocal<>();

  /**
   * An async agent's error reaches the handler a second time, on the thread that reads its result.
   */
  private static final WeakIdentityMap<Throwable, Boolean> STOPPED = new WeakIdentityMap<>();

  private AgenticAdvice() {}

  static @Nullable Object invoke(
      AgentInvoker invoker,
      DefaultAgenticScope scope,
      Object agent,
      AgentInvocationArguments arguments,
      Object executor) {
    RetryLoop loop = beginAttempt();
    Throwable failure = null;
    try {
      return invoker.invoke(scope, agent, arguments);
    } catch (AgentInvocationException error) {
      failure = error;
      throw error;
    } finally {
      endAttempt(loop, failure);
    }
  }

  /** Before 1.10 {@code invoke} has other parameters, and no class overrides it. */
  static final class EarlyInvoke {
    private EarlyInvoke() {}

    @Advice.OnMethodEnter(inline = false)
    static Object enter() {
      return beginAttempt();
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(
        @Advice.Enter @Nullable Object entered, @Advice.Thrown @Nullable Throwable error) {
      if (entered instanceof RetryLoop loop) {
        endAttempt(loop, error);
      }
    }
  }

  static ErrorRecoveryResult handleError(
      DefaultAgenticScope scope, String agent, AgentInvocationException error, Object executor) {
    RetryLoop loop = take(FAILED);
    boolean goesOn = false;
    try {
      ErrorRecoveryResult recovery = scope.handleError(agent, error);
      if (recovery.type() != ErrorRecoveryResult.Type.RETRY) {
        return recovery;
      }
      goesOn = loop != null ? loop.mayRetry() : STOPPED.get(error) == null;
      if (goesOn) {
        return recovery;
      }
      STOPPED.put(error, true);
      return ErrorRecoveryResult.throwException();
    } finally {
      if (goesOn) {
        RETRYING.set(loop);
      } else if (loop != null) {
        loop.end();
      }
    }
  }

  /** A retry may fail before the agent is run, and in 1.4 a failed retry goes to no handler. */
  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  static void exit() {
    for (ThreadLocal<@Nullable RetryLoop> slot : List.of(RETRYING, FAILED)) {
      RetryLoop unused = take(slot);
      if (unused != null) {
        unused.end();
      }
    }
  }

  private static RetryLoop beginAttempt() {
    RetryLoop continued = take(RETRYING);
    RetryLoop loop =
        continued != null ? continued : Installed.engine().retry("langchain4j-agentic");
    loop.beginAttempt();
    return loop;
  }

  private static void endAttempt(RetryLoop loop, @Nullable Throwable error) {
    if (error instanceof AgentInvocationException) {
      loop.attemptEnded(error);
      FAILED.set(loop);
    } else {
      loop.end();
    }
  }

  private static @Nullable RetryLoop take(ThreadLocal<@Nullable RetryLoop> slot) {
    RetryLoop loop = slot.get();
    slot.remove();
    return loop;
  }
}
