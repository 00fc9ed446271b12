package dev.holdfire.it.deliveries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.command.ActiveMQTextMessage;
import org.apache.activemq.command.ActiveMQTopic;
import org.springframework.jms.connection.JmsTransactionManager;
import org.springframework.jms.connection.SingleConnectionFactory;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.jms.listener.DefaultMessageListenerContainer;
import org.springframework.jms.listener.SessionAwareMessageListener;

/** Spring JMS on ActiveMQ, in the fork's own process. */
class JmsIT extends TransactedCases {
  /** Apart, so that only forks start it. */
  private static final class Broker {
    static final ConnectionFactory CONNECTIONS = start();

    private static ConnectionFactory start() {
      var factory =
          new ActiveMQConnectionFactory(
              "vm://deliveries?broker.persistent=false&broker.useJmx=false&broker.advisorySupport=false");
      factory.getRedeliveryPolicy().setInitialRedeliveryDelay(0);
      factory.getRedeliveryPolicy().setRedeliveryDelay(0);
      factory.getRedeliveryPolicy().setMaximumRedeliveries(-1);
      factory.setClientID("deliveries");
      return new SingleConnectionFactory(factory);
    }
  }

  @Mutating
  void forwardByHand(@Incidental Session session, String queue) throws JMSException {
    session.createProducer(session.createQueue(queue)).send(session.createTextMessage("ann"));
  }

  @ForkedTest(bothWays = true)
  void twoSubscribersOfATopicEachWrite() {
    CountDownLatch firstIsDone = new CountDownLatch(1);
    subscribe(
        to -> {
          sendEmail(to);
          firstIsDone.countDown();
        });
    subscribe(
        to -> {
          Waits.await(firstIsDone);
          sendEmailAndFailTwice(to);
        });

    template().convertAndSend(new ActiveMQTopic(id), "ann");

    awaitResults(4);
    assertThat(mail.count()).isEqualTo(Fork.guarded() ? 2 : 4);
  }

  @ForkedTest(bothWays = true)
  void twoQueuesThatGetOneMessageEachWrite() {
    template().convertAndSend(id + ".a," + id + ".b", "ann");

    listen(id + ".a", this::sendEmailAndFailTwice);
    awaitResults(3);
    listen(id + ".b", this::sendEmailAndFailTwice);

    assertOneEmailForEach();
  }

  @ForkedTest(bothWays = true)
  void aDurableSubscriptionOutlivesItsListener() {
    DefaultMessageListenerContainer first =
        subscribeDurably(
            to -> {
              sendEmail(to);
              throw new IllegalStateException("a later step failed");
            });
    template().convertAndSend(new ActiveMQTopic(id), "ann");
    awaitResults(1);
    shutDown(first);
    int earlier = results.size();

    subscribeDurably(this::sendEmail);

    awaitResults(earlier + 1);
    assertThat(mail.count()).isEqualTo(Fork.guarded() ? 1 : earlier + 1);
  }

  @ForkedTest
  void aMessageThatWasSentWithoutATemplateIsNotTakenForSentAfterARollback() {
    SessionAwareMessageListener<Message> listener =
        (message, session) -> {
          try {
            forwardByHand(session, out);
          } catch (RepeatBlockedException refusal) {
            results.add("refused");
            return;
          }
          results.add("returned");
          throw new IllegalStateException("a later step failed");
        };
    start(id, listener, container -> {});

    send(id, "ann");

    awaitResults(2);
    assertThat(results).containsExactly("returned", "refused");
  }

  @Override
  void listen(String queue, Consumer<String> listener) {
    listenInTransaction(queue, Committer.CONTAINER, listener);
  }

  @Override
  void listenInTransaction(String queue, Committer committer, Consumer<String> listener) {
    start(
        queue,
        ofText(listener),
        container -> {
          if (committer == Committer.MANAGER) {
            container.setTransactionManager(new JmsTransactionManager(Broker.CONNECTIONS));
          }
        });
  }

  @Override
  void send(String queue, String body) {
    template().convertAndSend(queue, body);
  }

  @Override
  void sendInTransaction(String queue, String body) {
    send(queue, body);
  }

  /** ActiveMQ ignores the producer's wish for no id, so the listener's side hides it. */
  @Override
  void sendWithoutId(String queue, String body) {
    template()
        .convertAndSend(
            queue,
            body,
            message -> {
              message.setJMSType("no id");
              return message;
            });
  }

  private void subscribe(Consumer<String> listener) {
    start(id, ofText(listener), container -> container.setPubSubDomain(true));
  }

  private DefaultMessageListenerContainer subscribeDurably(Consumer<String> listener) {
    return start(
        id,
        ofText(listener),
        container -> {
          container.setPubSubDomain(true);
          container.setDurableSubscriptionName(id);
        });
  }

  private DefaultMessageListenerContainer start(
      String destination, Object listener, Consumer<DefaultMessageListenerContainer> options) {
    var container =
        new DefaultMessageListenerContainer() {
          @Override
          protected Message receiveMessage(MessageConsumer consumer) throws JMSException {
            Message message = super.receiveMessage(consumer);
            return message != null && "no id".equals(message.getJMSType())
                ? withoutId((TextMessage) message)
                : message;
          }
        };
    container.setConnectionFactory(Broker.CONNECTIONS);
    container.setDestinationName(destination);
    container.setSessionTransacted(true);
    container.setReceiveTimeout(20);
    container.setErrorHandler(error -> {});
    container.setupMessageListener(listener);
    options.accept(container);
    container.afterPropertiesSet();
    container.start();
    open.add(() -> shutDown(container));
    Waits.until(() -> !container.isPubSubDomain() || container.isRegisteredWithDestination());
    return container;
  }

  /** A shutdown interrupts a listener that is still busy, which breaks the shared connection. */
  private static void shutDown(DefaultMessageListenerContainer container) {
    container.stop();
    Waits.until(() -> container.getActiveConsumerCount() == 0);
    container.shutdown();
  }

  private static Message withoutId(TextMessage message) throws JMSException {
    TextMessage copy = new ActiveMQTextMessage();
    copy.setText(message.getText());
    return copy;
  }

  /** Like the adapter of {@code @JmsListener}, it is given the session. */
  private static SessionAwareMessageListener<TextMessage> ofText(Consumer<String> listener) {
    return (message, session) -> listener.accept(message.getText());
  }

  private static JmsTemplate template() {
    return new JmsTemplate(Broker.CONNECTIONS);
  }
}
