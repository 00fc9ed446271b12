package dev.holdfire.agent.integration.host.transaction;

import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.asm.Advice;

/** What the application does with a JMS session or an AMQP channel itself, without Spring. */
public final class BrokerClientsIntegration implements Integration {

  @Override
  public IntegrationName name() {
    return IntegrationName.SPRING_TRANSACTIONS;
  }

  @Override
  public String library() {
    return "A broker's client";
  }

  @Override
  public boolean isAuxiliary() {
    return true;
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around("com.rabbitmq.client.impl.ChannelN", named("basicPublish"), Send.class));
  }

  @Override
  public List<Hook.Around> hooksOnSubtypes() {
    List<Hook.Around> hooks = new ArrayList<>();
    for (String api : List.of("jakarta.jms.", "javax.jms.")) {
      for (String type : List.of("MessageProducer", "QueueSender", "TopicPublisher")) {
        hooks.add(new Hook.Around(api + type, namedOneOf("send", "publish"), Send.class));
      }
      for (String type : List.of("Session", "QueueSession", "TopicSession")) {
        hooks.add(new Hook.Around(api + type, namedOneOf("commit", "rollback"), End.class));
      }
    }
    return hooks;
  }

  static final class Send {
    private Send() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter() {
      ListenerSession.providerSends();
    }
  }

  static final class End {
    private End() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.Origin("#m") String method) {
      ListenerSession.providerEnds(method.equals("commit"));
    }
  }
}
