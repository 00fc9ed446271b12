package dev.holdfire.agent.integration.framework.springai;

import dev.holdfire.agent.engine.retry.RetryLoop;
import dev.holdfire.agent.integration.Installed;
import java.util.Objects;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.ChatClientResponse;
import org.springframework.ai.chat.client.advisor.api.CallAdvisorChain;

/**
 * An answer that fails validation runs the turn again. A stop looks like the last attempt used up.
 */
final class ValidationAdvice {
  private static final ThreadLocal<@Nullable ValidationAdvice> CURRENT = new ThreadLocal<>();

  private final RetryLoop loop = Installed.engine().retry("spring-ai-validation");
  private final @Nullable ValidationAdvice outer = CURRENT.get();
  private @Nullable ChatClientResponse last;

  private ValidationAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  static void enter() {
    CURRENT.set(new ValidationAdvice());
  }

  static ChatClientResponse nextCall(
      CallAdvisorChain chain, ChatClientRequest request, Object advisor) {
    ValidationAdvice run = Objects.requireNonNull(CURRENT.get());
    if (run.last != null && !run.loop.mayRetry()) {
      return run.last;
    }
    run.loop.beginAttempt();
    ChatClientResponse response = chain.nextCall(request);
    run.loop.attemptEnded(null);
    run.last = response;
    return response;
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  static void exit() {
    ValidationAdvice run = Objects.requireNonNull(CURRENT.get());
    CURRENT.set(run.outer);
    run.loop.end();
  }
}
