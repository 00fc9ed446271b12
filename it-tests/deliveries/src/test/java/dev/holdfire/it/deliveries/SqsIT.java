package dev.holdfire.it.deliveries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import io.awspring.cloud.sqs.listener.SqsHeaders;
import io.awspring.cloud.sqs.listener.SqsMessageListenerContainer;
import io.awspring.cloud.sqs.listener.errorhandler.ErrorHandler;
import io.awspring.cloud.sqs.listener.interceptor.MessageInterceptor;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.springframework.messaging.Message;
import org.springframework.messaging.support.MessageBuilder;
import software.amazon.awssdk.services.sqs.SqsAsyncClient;

/** Spring Cloud AWS, with the AWS SDK's real client. */
@Tag("slow")
class SqsIT extends ListenerCases {
  private FakeSqs queue;

  @ForkedTest(bothWays = true)
  void aMessageThatWasHandledAndComesBackIsReplayed() {
    listen(id, this::sendEmail);

    queue.send(id, "ann");
    awaitResults(1);
    queue.show(id);

    awaitResults(2);
    assertThat(mail.count()).isEqualTo(Fork.guarded() ? 1 : 2);
  }

  @ForkedTest(bothWays = true)
  void anAsynchronousListenerBehindAnInterceptorHasTheRequestToo() {
    start(
        container ->
            container
                .messageInterceptor(
                    new MessageInterceptor<String>() {
                      @Override
                      public Message<String> intercept(Message<String> message) {
                        return MessageBuilder.fromMessage(message).setHeader("seen", true).build();
                      }
                    })
                .asyncMessageListener(
                    message ->
                        CompletableFuture.runAsync(
                            () -> sendEmailAndFailTwice(message.getPayload()))));

    send(id, "ann");
    awaitResults(3);
    send(id, "ann");

    assertOneEmailForEach();
  }

  @ForkedTest
  void twoQueuesThatGetOneMessageEachWrite() {
    for (int queues = 1; queues <= 2; queues++) {
      listen(id, this::sendEmail);
      queue.send(id, "ann");
      awaitResults(queues);
    }

    assertThat(results).containsExactly("#1", "#2");
  }

  @Override
  void listen(String name, Consumer<String> listener) {
    start(container -> container.messageListener(message -> listener.accept(message.getPayload())));
  }

  @Override
  void send(String name, String body) {
    queue.send(Fork.unique(), body);
  }

  private void start(Consumer<SqsMessageListenerContainer.Builder<String>> listening) {
    FakeSqs own = new FakeSqs();
    SqsAsyncClient client = own.client();
    var builder =
        SqsMessageListenerContainer.<String>builder()
            .sqsAsyncClient(client)
            .queueNames(own.url())
            .configure(
                options ->
                    options
                        .acknowledgementInterval(Duration.ZERO)
                        .acknowledgementThreshold(0)
                        .maxDelayBetweenPolls(Duration.ofMillis(20)))
            .errorHandler(
                new ErrorHandler<String>() {
                  @Override
                  public void handle(Message<String> message, Throwable error) {
                    own.show(
                        message
                            .getHeaders()
                            .get(SqsHeaders.SQS_RECEIPT_HANDLE_HEADER, String.class));
                  }
                });
    listening.accept(builder);
    var container = builder.build();
    container.start();
    queue = own;
    open.addAll(List.of(own, client, container::stop));
  }
}
