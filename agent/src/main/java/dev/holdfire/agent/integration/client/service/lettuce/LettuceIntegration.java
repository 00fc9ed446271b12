package dev.holdfire.agent.integration.client.service.lettuce;

import static dev.holdfire.agent.weave.hook.Hook.When.AFTER;
import static net.bytebuddy.matcher.ElementMatchers.nameContains;
import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/**
 * After a reconnect Lettuce sends every unanswered command again. A tool's writes are failed
 * instead, as the handler of the broken connection gives them back. Commands that wait in the
 * endpoint's buffers never pass that place.
 */
public final class LettuceIntegration implements Integration {
  private static final String CORE = "io.lettuce.core.";
  private static final String HANDLER = CORE + "protocol.CommandHandler";
  private static final String COMMAND = CORE + "protocol.Command";

  @Override
  public IntegrationName name() {
    return IntegrationName.LETTUCE;
  }

  @Override
  public String library() {
    return "Lettuce";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(
            CORE + "RedisChannelHandler", named("dispatch"), LettuceAdvice.Dispatch.class),
        new Hook.Around(
            CORE + "StatefulRedisConnectionImpl",
            named("preProcessCommand"),
            LettuceAdvice.Prepare.class),
        new Hook.Around(HANDLER, named("addToStack"), LettuceAdvice.Write.class),
        new Hook.Around(HANDLER, named("getCommandOutput"), LettuceAdvice.Decode.class),
        new Hook.Around(HANDLER, named("complete"), LettuceAdvice.Answer.class),
        new Hook.Around(COMMAND, named("completeExceptionally"), LettuceAdvice.Fail.class),
        new Hook.Around(COMMAND, named("cancel"), LettuceAdvice.Fail.class),
        // The method's own calls are those that replay nothing.
        new Hook.AtCall(
            CORE + "protocol.DefaultEndpoint",
            nameContains("lambda$notifyDrainQueuedCommands"),
            AFTER,
            "drainQueue",
            LettuceAdvice.class,
            "toReplay"));
  }
}
