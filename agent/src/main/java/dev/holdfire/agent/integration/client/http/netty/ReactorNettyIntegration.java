package dev.holdfire.agent.integration.client.http.netty;

import static dev.holdfire.agent.weave.hook.Hook.When.BEFORE;
import static net.bytebuddy.matcher.ElementMatchers.isConstructor;
import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/** It sends again only what never went out, so the hooks report, and add the derived key. */
public final class ReactorNettyIntegration implements Integration {
  private static final String CONNECT = "reactor.netty.http.client.HttpClientConnect$";
  private static final String HANDLER = CONNECT + "HttpClientHandler";
  private static final String OPERATIONS = "reactor.netty.http.client.HttpClientOperations";

  @Override
  public IntegrationName name() {
    return IntegrationName.REACTOR_NETTY;
  }

  @Override
  public String library() {
    return "Reactor Netty";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(HANDLER, isConstructor(), NettyAdvice.Created.class),
        new Hook.AtCall(
            CONNECT + "MonoHttpConnect",
            named("subscribe"),
            BEFORE,
            "subscribe",
            NettyAdvice.class,
            "subscribes"),
        new Hook.Around(HANDLER, named("requestWithBody"), NettyAdvice.Connected.class),
        new Hook.Around(OPERATIONS, named("beforeMarkSentHeaders"), NettyAdvice.Head.class),
        new Hook.Around(OPERATIONS, named("setNettyResponse"), NettyAdvice.Answer.class),
        new Hook.Around(
            "reactor.netty.channel.ChannelOperations",
            named("onInboundError"),
            NettyAdvice.Body.class));
  }
}
