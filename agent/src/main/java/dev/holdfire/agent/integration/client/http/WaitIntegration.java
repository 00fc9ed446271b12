package dev.holdfire.agent.integration.client.http;

import static net.bytebuddy.matcher.ElementMatchers.isConstructor;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.engine.send.SendFrames;
import dev.holdfire.agent.link.HoldfireLink;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;
import java.util.Map;
import net.bytebuddy.asm.Advice;

/**
 * A tool that stops waiting for a future tells no client so, and would look like one that never
 * meant to wait. Futures of every kind have one thing in common then: the error that they make.
 */
final class WaitIntegration implements Integration {
  private static final String TIMES_OUT = "wait times out";

  @Override
  public IntegrationName name() {
    return IntegrationName.FUTURE_TIMEOUTS;
  }

  @Override
  public String library() {
    return "Future";
  }

  @Override
  public Map<String, Hook.Handler> handlers() {
    return Map.of(
        TIMES_OUT,
        (error, unused) -> {
          SendFrames.waitTimedOut();
          return null;
        });
  }

  @Override
  public boolean isAuxiliary() {
    return true;
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.InJdk("java.util.concurrent.TimeoutException", isConstructor(), Created.class));
  }

  static final class Created {
    private Created() {}

    @Advice.OnMethodExit
    static void exit(@Advice.This Object error) {
      HoldfireLink.agent.handle(TIMES_OUT, error, null);
    }
  }
}
