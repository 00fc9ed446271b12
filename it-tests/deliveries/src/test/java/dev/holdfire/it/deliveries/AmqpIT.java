package dev.holdfire.it.deliveries;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.core.MessageBuilder;
import org.springframework.amqp.core.MessageProperties;
import org.springframework.amqp.core.QueueBuilder;
import org.springframework.amqp.rabbit.config.RetryInterceptorBuilder;
import org.springframework.amqp.rabbit.core.RabbitAdmin;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.DirectMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;
import org.springframework.amqp.rabbit.transaction.RabbitTransactionManager;

/** Spring AMQP on RabbitMQ, which requeues a failed message at once and without limit. */
@Tag("slow")
@ExtendWith(RabbitMq.class)
class AmqpIT extends TransactedCases {
  @ForkedTest(bothWays = true)
  void aNewMessageWithAnEarlierOnesIdWrites() {
    listen(id, this::sendEmailAndFailTwice);

    publish(id, "order-1", "ann");
    awaitResults(3);
    publish(id, "order-1", "ann");

    assertOneEmailForEach();
  }

  @ForkedTest
  void soItDoesIfItsFirstDeliveryFailsBeforeTheWrite() {
    listen(
        id,
        to -> {
          if (attempts.incrementAndGet() == 2) {
            throw new IllegalStateException("an earlier step failed");
          }
          sendEmail(to);
        });

    publish(id, "order-1", "ann");
    publish(id, "order-1", "ann");

    awaitResults(2);
    assertThat(results).containsExactly("#1", "#2");
  }

  @ForkedTest(bothWays = true)
  void twoQueuesThatGetOneMessageEachWrite() {
    publish(declare(id + ".a"), "order-1", "ann");
    publish(declare(id + ".b"), "order-1", "ann");

    listen(id + ".a", this::sendEmailAndFailTwice);
    awaitResults(3);
    listen(id + ".b", this::sendEmailAndFailTwice);

    assertOneEmailForEach();
  }

  @ForkedTest(bothWays = true)
  void aMessageThatReturnsThroughADeadLetterQueueIsARedelivery() {
    String waiting = id + ".wait";
    admin()
        .declareQueue(
            QueueBuilder.nonDurable(id)
                .deadLetterExchange("")
                .deadLetterRoutingKey(waiting)
                .build());
    admin()
        .declareQueue(
            QueueBuilder.nonDurable(waiting)
                .ttl(1)
                .deadLetterExchange("")
                .deadLetterRoutingKey(id)
                .build());
    var container = new SimpleMessageListenerContainer();
    container.setDefaultRequeueRejected(false);
    start(container, id, this::sendEmailAndFailTwice);

    send(id, "ann");
    awaitResults(3);
    send(id, "ann");

    assertOneEmailForEach();
  }

  @ForkedTest(bothWays = true)
  void eachAttemptOfARetryInterceptorIsARun() {
    var container = new SimpleMessageListenerContainer();
    container.setAdviceChain(RetryInterceptorBuilder.stateless().build());
    start(container, declare(id), this::sendEmailAndFailTwice);

    send(id, "ann");
    send(id, "ann");

    assertOneEmailForEach();
  }

  @ForkedTest(bothWays = true)
  void equalMessagesThatAProducerPackedIntoOneEachWrite() {
    listen(
        id,
        to -> {
          sendEmail(to);
          if (attempts.incrementAndGet() == 1) {
            throw new IllegalStateException("a later step failed");
          }
        });
    ByteBuffer packed = ByteBuffer.allocate(3 * 7);
    while (packed.hasRemaining()) {
      packed.putInt(3).put("ann".getBytes(UTF_8));
    }

    template()
        .send(
            id,
            MessageBuilder.withBody(packed.array())
                .setMessageId("order-1")
                .setHeader(
                    MessageProperties.SPRING_BATCH_FORMAT,
                    MessageProperties.BATCH_FORMAT_LENGTH_HEADER4)
                .build());

    awaitResults(4);
    assertThat(mail.count()).isEqualTo(Fork.guarded() ? 3 : 4);
  }

  @ForkedTest(bothWays = true)
  void theDirectContainersTransactionIsFollowedToo() {
    List<String> forwarded = new CopyOnWriteArrayList<>();
    listen(out, forwarded::add);
    var container = new DirectMessageListenerContainer();
    container.setChannelTransacted(true);
    start(
        container,
        declare(id),
        to -> {
          forward(out, to, false);
          sendEmailAndFailTwice(to);
        });

    send(id, "ann");

    Waits.until(() -> !forwarded.isEmpty());
    assertThat(mail.count()).isEqualTo(Fork.guarded() ? 1 : 3);
  }

  @Override
  void listen(String queue, Consumer<String> listener) {
    start(new SimpleMessageListenerContainer(), declare(queue), listener);
  }

  @Override
  void listenInTransaction(String queue, Committer committer, Consumer<String> listener) {
    var container = new SimpleMessageListenerContainer();
    container.setChannelTransacted(true);
    if (committer == Committer.MANAGER) {
      container.setTransactionManager(new RabbitTransactionManager(RabbitMq.Client.CONNECTIONS));
    }
    start(container, declare(queue), listener);
  }

  @Override
  void send(String queue, String body) {
    publish(queue, Fork.unique(), body);
  }

  @Override
  void sendInTransaction(String queue, String body) {
    RabbitTemplate template = template();
    template.setChannelTransacted(true);
    template.send(queue, message(Fork.unique(), body));
  }

  @Override
  void sendWithoutId(String queue, String body) {
    template().convertAndSend(queue, body);
  }

  private void start(
      AbstractMessageListenerContainer container, String queue, Consumer<String> listener) {
    if (container instanceof SimpleMessageListenerContainer simple) {
      simple.setReceiveTimeout(20);
    }
    container.setConnectionFactory(RabbitMq.Client.CONNECTIONS);
    container.setQueueNames(queue);
    container.setMessageListener(message -> listener.accept(new String(message.getBody(), UTF_8)));
    container.afterPropertiesSet();
    container.start();
    open.add(container::destroy);
  }

  private static String declare(String queue) {
    return admin().declareQueue(QueueBuilder.nonDurable(queue).build());
  }

  private static void publish(String queue, String messageId, String body) {
    template().send(queue, message(messageId, body));
  }

  private static Message message(String messageId, String body) {
    return MessageBuilder.withBody(body.getBytes(UTF_8)).setMessageId(messageId).build();
  }

  private static RabbitAdmin admin() {
    return new RabbitAdmin(RabbitMq.Client.CONNECTIONS);
  }

  private static RabbitTemplate template() {
    return new RabbitTemplate(RabbitMq.Client.CONNECTIONS);
  }
}
