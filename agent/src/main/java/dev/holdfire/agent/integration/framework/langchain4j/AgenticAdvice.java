package dev.holdfire.agent.integration.framework.langchain4j;

import dev.holdfire.agent.engine.retry.RetryLoop;
import dev.holdfire.agent.integration.Installed;
import dev.langchain4j.agentic.agent.AgentInvocationException;
import dev.langchain4j.agentic.agent.ErrorRecoveryResult;
import dev.langchain4j.agentic.internal.AgentInvocationArguments;
import dev.langchain4j.agentic.internal.AgentInvoker;
import dev.langchain4j.agentic.scope.DefaultAgenticScope;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Each run of an agent is an attempt. The framework retries by recursion, on the same thread. */
final class AgenticAdvice {
  private static final ThreadLocal<@Nullable RetryLoop> FAILED = new ThreadLocal<>();
  private static final ThreadLocal<@Nullable RetryLoop> RETRYING = new ThreadLocal<>();

  private AgenticAdvice() {}

  static @Nullable Object invoke(
      AgentInvoker invoker,
      DefaultAgenticScope scope,
      Object agent,
      AgentInvocationArguments arguments,
      Object executor) {
    RetryLoop continued = take(RETRYING);
    RetryLoop loop =
        continued != null ? continued : Installed.engine().retry("langchain4j-agentic");
    loop.beginAttempt();
    boolean goesToHandler = false;
    try {
      return invoker.invoke(scope, agent, arguments);
    } catch (AgentInvocationException error) {
      loop.attemptEnded(error);
      FAILED.set(loop);
      goesToHandler = true;
      throw error;
    } finally {
      if (!goesToHandler) {
        loop.end();
      }
    }
  }

  static ErrorRecoveryResult handleError(
      DefaultAgenticScope scope, String agent, AgentInvocationException error, Object executor) {
    RetryLoop loop = take(FAILED);
    if (loop == null) {
      return scope.handleError(agent, error);
    }
    boolean goesOn = false;
    try {
      ErrorRecoveryResult recovery = scope.handleError(agent, error);
      boolean wantsRetry = recovery.type() == ErrorRecoveryResult.Type.RETRY;
      goesOn = wantsRetry && loop.mayRetry();
      return wantsRetry && !goesOn ? ErrorRecoveryResult.throwException() : recovery;
    } finally {
      if (goesOn) {
        RETRYING.set(loop);
      } else {
        loop.end();
      }
    }
  }

  /** A retry may fail before the agent is run. */
  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  static void exit() {
    RetryLoop unused = take(RETRYING);
    if (unused != null) {
      unused.end();
    }
  }

  private static @Nullable RetryLoop take(ThreadLocal<@Nullable RetryLoop> slot) {
    RetryLoop loop = slot.get();
    slot.remove();
    return loop;
  }
}
