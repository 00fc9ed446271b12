package dev.holdfire.agent.integration.host.server;

import static java.util.stream.Collectors.toUnmodifiableSet;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.engine.frame.ThreadState;
import dev.holdfire.agent.link.HoldfireLink;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.asm.Advice;

/**
 * Gives each job on a server's own threads failure counts of its own. One task of a server's pool
 * may serve several requests, and a request may go on in a later task, so both are jobs.
 */
public final class ServersIntegration implements Integration {
  private static final String BEGINS = "job begins";
  private static final String ENDS = "job ends";

  @Override
  public IntegrationName name() {
    return IntegrationName.SERVERS;
  }

  @Override
  public String library() {
    return "A server's thread";
  }

  @Override
  public boolean isAuxiliary() {
    return true;
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        Hook.optional(
            new Hook.InJdk("sun.net.httpserver.ServerImpl$Exchange", named("run"), Exchange.class)),
        job("org.apache.catalina.connector.CoyoteAdapter", "service", "asyncDispatch"),
        job("org.apache.catalina.core.AsyncContextImpl$RunnableWrapper", "run"),
        job("org.apache.tomcat.util.net.SocketProcessorBase", "run"),
        job("org.eclipse.jetty.server.Server", "handle", "handleAsync"),
        job("org.eclipse.jetty.util.thread.QueuedThreadPool", "runJob"),
        job("io.netty.channel.DefaultChannelPipeline", "fireChannelRead"),
        job("io.netty.util.concurrent.AbstractEventExecutor", "runTask"),
        job(
            "org.springframework.kafka.listener.KafkaMessageListenerContainer$ListenerConsumer",
            "doInvokeOnMessage",
            "doInvokeBatchOnMessage"),
        job("org.springframework.jms.listener.AbstractMessageListenerContainer", "invokeListener"),
        job(
            "org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer",
            "invokeListener"),
        job("io.awspring.cloud.sqs.listener.pipeline.MessageListenerExecutionStage", "process"),
        job("org.springframework.batch.core.step.item.ChunkOrientedTasklet", "execute"),
        job("org.springframework.batch.core.step.item.ChunkOrientedStep", "processNextChunk"));
  }

  @Override
  public Set<String> optionalTypes() {
    return hooks().stream().map(Hook::type).collect(toUnmodifiableSet());
  }

  @Override
  public Map<String, Hook.Handler> handlers() {
    return Map.of(
        BEGINS,
        (exchange, unused) -> {
          ThreadState.current().beginJob();
          return null;
        },
        ENDS,
        (exchange, unused) -> {
          ThreadState.current().endJob();
          return null;
        });
  }

  private static Hook job(String type, String... methods) {
    return Hook.optional(new Hook.Around(type, namedOneOf(methods), JobAdvice.class));
  }

  /** With no executor, the JDK's server handles every exchange on its dispatcher's thread. */
  static final class Exchange {
    private Exchange() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.This Object exchange) {
      HoldfireLink.agent.handle(BEGINS, exchange, null);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(@Advice.This Object exchange) {
      HoldfireLink.agent.handle(ENDS, exchange, null);
    }
  }
}
