package dev.holdfire.agent.integration.host.jms;

import dev.holdfire.agent.engine.delivery.Deliveries;
import dev.holdfire.agent.engine.frame.RequestRun;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.Installed;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.util.UUID;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;
import org.springframework.jms.listener.AbstractMessageListenerContainer;

/** One delivery of a message to its listener. */
final class MessageAdvice {
  /** A subscription with no name lives as long as its session, and has messages of its own. */
  private static final WeakIdentityMap<Session, UUID> SUBSCRIBERS = new WeakIdentityMap<>();

  private MessageAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  static Runnable enter(
      @Advice.This AbstractMessageListenerContainer container,
      @Advice.Argument(0) Session session,
      @Advice.Argument(1) Message message) {
    Deliveries deliveries = Installed.engine().deliveries();
    RequestRun run = null;
    boolean isRedelivery = false;
    try {
      isRedelivery = message.getJMSRedelivered();
      run = runOf(container, session, message, deliveries);
    } catch (JMSException unreadable) {
      // The listener must get the message all the same, as one with no id.
    }
    return deliveries.openPaced("Spring JMS", run, isRedelivery);
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  static void exit(@Advice.Enter @Nullable Runnable end) {
    if (end != null) {
      end.run();
    }
  }

  private static @Nullable RequestRun runOf(
      AbstractMessageListenerContainer container,
      Session session,
      Message message,
      Deliveries deliveries)
      throws JMSException {
    String messageId = message.getJMSMessageID();
    if (messageId == null || messageId.isBlank()) {
      return null;
    }
    // A copy in another queue keeps the id, and often the destination that it was sent to.
    String source =
        String.valueOf(
            container.getDestination() != null
                ? container.getDestination()
                : container.getDestinationName());
    // The time of sending tells apart the messages of a producer that sets its own ids.
    String id = "jms:" + source + ":" + messageId + ":" + message.getJMSTimestamp();
    if (container.isSubscriptionDurable() || container.isSubscriptionShared()) {
      // The client id is part of the subscription's name, but may be known only to the provider.
      return deliveries.runOfReusable(
          id + ":" + container.getClientId() + ":" + container.getSubscriptionName(),
          !message.getJMSRedelivered());
    }
    // Artemis names the queue of a topic's subscription as "topic::queue".
    boolean isTopic = message.getJMSDestination() instanceof Topic && !source.contains("::");
    // A broker may forget in a restart that it has delivered a message, so its word is not asked.
    return deliveries.runOf(
        isTopic ? id + ":" + SUBSCRIBERS.computeIfAbsent(session, UUID::randomUUID) : id);
  }
}
