package dev.holdfire.it.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Holdfire;
import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.Tag;
import org.springframework.kafka.listener.BatchMessageListener;
import org.springframework.kafka.listener.DeadLetterPublishingRecoverer;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.kafka.listener.MessageListener;
import org.springframework.retry.support.RetryTemplate;
import org.springframework.util.backoff.FixedBackOff;

/** Listeners that are given to a container directly. */
@Tag("slow")
class RedeliveryIT extends KafkaCase {
  @ForkedTest(bothWays = true)
  void aLaterStepThatKeepsFailingSendsOneEmail() throws Exception {
    deliverTenTimes();

    assertThat(mail.count()).isEqualTo(Fork.guarded() ? 1 : 10);
    assertThat(results).hasSize(10).endsWith(Fork.guarded() ? "#1" : "#10");
    assertThat(givenUp.get(0)).hasRootCauseMessage("a later step failed");
  }

  @ForkedTest(settings = "message-requests=false")
  void theSettingLetsEveryDeliveryWrite() throws Exception {
    deliverTenTimes();

    assertThat(mail.count()).isEqualTo(10);
  }

  @ForkedTest(bothWays = true)
  void failuresOfOneDeliveryDoNotCountAgainstTheNext() throws Exception {
    mail.losingAnswers(4);
    publish(topic, "order");

    listen(
        record -> {
          results.add(findAddress(topic));
          finish();
        });
    awaitRecords(1);

    assertThat(results).containsExactly("#5");
  }

  @ReadOnly
  String findAddress(String customer) {
    return mail.send(customer);
  }

  @ForkedTest(bothWays = true)
  void aWriteInDoubtIsRefusedUntilTheErrorHandlerGivesUp() throws Exception {
    mail.losingAnswers(1);
    publish(topic, "lost");
    publish(topic, "next");

    listen(this::sendAndFinish);
    awaitRecords(2);

    assertThat(mail.count()).isEqualTo(Fork.guarded() ? 2 : 3);
    assertThat(givenUp)
        .hasSize(Fork.guarded() ? 1 : 0)
        .allMatch(error -> error.getCause() instanceof RepeatBlockedException);
  }

  @ForkedTest
  void equalRecordsAndOtherGroupsAreOtherRequests() throws Exception {
    publish(topic, "order");
    publish(topic, "order");

    listen(this::sendAndFinish);
    awaitRecords(2);
    listen(group + "-other", tenDeliveries(), listener(this::sendAndFinish), topic);
    awaitRecords(2);

    assertThat(results).containsExactly("#1", "#2", "#3", "#4");
  }

  @ForkedTest
  void anEqualRecordThatComesMeanwhileIsSentWhenItIsRedelivered() throws Exception {
    CountDownLatch firstRuns = new CountDownLatch(1);
    CountDownLatch secondWasRefused = new CountDownLatch(1);
    CountDownLatch firstIsDone = new CountDownLatch(1);
    publish(topic, "order");
    publish(topic + ".other", "order");
    listen(
        record -> {
          emailThen(topic, firstRuns, secondWasRefused);
          firstIsDone.countDown();
        });
    Waits.await(firstRuns);

    MessageListener<String, String> second =
        record -> {
          try {
            emailThen(topic, firstRuns, firstRuns);
            finish();
          } finally {
            secondWasRefused.countDown();
            Waits.await(firstIsDone);
          }
        };
    listen(group + "-other", tenDeliveries(), second, topic + ".other");
    awaitRecords(1);

    assertThat(mail.count()).isEqualTo(2);
    assertThat(givenUp).isEmpty();
  }

  @ForkedTest
  void identicalCallsOfOneDeliveryAreEachMadeOnce() throws Exception {
    publish(topic, "order");

    listen(
        record -> {
          sendEmail(record);
          if (results.size() == 1) {
            laterStepFails();
          }
          sendEmail(record);
          if (results.size() == 3) {
            laterStepFails();
          }
          finish();
        });
    awaitRecords(1);

    assertThat(results).containsExactly("#1", "#1", "#2", "#1", "#2");
  }

  @ForkedTest
  void aRetryInTheListenerIsStoppedAndTheRedeliveryGoesOn() throws Exception {
    RetryTemplate retry = RetryTemplate.builder().noBackoff().build();
    publish(topic, "order");

    listen(
        record ->
            retry.execute(
                attempt -> {
                  sendAndFinishOnDelivery(2, record);
                  return null;
                }));
    awaitRecords(1);

    assertThat(results).containsExactly("#1", "#1");
  }

  @ForkedTest
  void aRecordThatIsPassedOnToTheGroupsOwnRetryTopicIsTheSameRequest() throws Exception {
    String again = topic + ".again";
    publish(again, "other");
    publish(topic, "order");
    var toRetryTopic =
        new DeadLetterPublishingRecoverer(
            Producer.TEMPLATE, (record, error) -> new TopicPartition(again, 0));

    listen(
        group,
        new DefaultErrorHandler(toRetryTopic, new FixedBackOff(0, 0)),
        listener(
            record -> {
              if (record.value().equals("order")) {
                sendAndFinishOnDelivery(3, record);
              }
            }),
        topic,
        again);
    awaitRecords(1);

    assertThat(results).containsExactly("#1", "#1", "#1");
  }

  @ForkedTest(bothWays = true)
  void recordsThatInheritHeadersFromATopicWithASimilarNameEachWrite() throws Exception {
    String lines = topic + ".lines";
    publish(lines, "order", inheritedFrom(topic));
    publish(lines, "order", inheritedFrom(topic));

    MessageListener<String, String> listener = this::sendAndFinish;
    listen(group + ".lines", tenDeliveries(), listener, lines);
    awaitRecords(2);

    assertThat(results).containsExactly("#1", "#2");
  }

  @ForkedTest(bothWays = true)
  void aDeadLetterTopicWithAnUnusualNameContinuesTheRequest() throws Exception {
    String quarantine = topic + ".quarantine";
    publish(topic, "order");
    publish(quarantine, "creates the topic");
    var recoverer =
        new DeadLetterPublishingRecoverer(
            Producer.TEMPLATE, (record, error) -> new TopicPartition(quarantine, 0));
    MessageListener<String, String> listener =
        record -> {
          if (record.value().equals("order")) {
            sendAndFinishOnDelivery(2, record);
          }
        };

    listen(
        group,
        new DefaultErrorHandler(recoverer, new FixedBackOff(0, 0)),
        listener,
        topic,
        quarantine);
    awaitRecords(1);

    assertThat(results).containsExactly("#1", Fork.guarded() ? "#1" : "#2");
  }

  @ForkedTest
  void copiedOrBrokenHeadersDoNotMakeTwoRecordsOne() throws Exception {
    for (byte[] offset : List.of(new byte[8], new byte[8], new byte[3], new byte[3])) {
      String original = offset.length == 8 ? "elsewhere" : topic;
      Header[] headers = {
        new RecordHeader("kafka_original-topic", original.getBytes(UTF_8)),
        new RecordHeader("kafka_original-partition", new byte[4]),
        new RecordHeader("kafka_original-offset", offset),
        new RecordHeader("kafka_original-timestamp", new byte[8]),
        new RecordHeader("kafka_dlt-original-consumer-group", null)
      };
      publish(topic, "order", headers);
    }

    listen(this::sendAndFinish);
    awaitRecords(4);

    assertThat(results).containsExactly("#1", "#2", "#3", "#4");
  }

  @ForkedTest
  void aBatchListenerIsProtectedOnlyIfItNamesItsRecords() throws Exception {
    publish(topic, "order");
    BatchMessageListener<String, String> batches =
        records -> {
          ConsumerRecord<String, String> record = records.get(0);
          email(topic + "unnamed");
          try (var unused = Holdfire.request(record.topic() + "@" + record.offset())) {
            sendAndFinishOnDelivery(2, record);
          }
        };

    listen(group, tenDeliveries(), batches, topic);
    awaitRecords(1);

    assertThat(mail.requests())
        .containsExactly(topic + "unnamed", topic + "order", topic + "unnamed");
  }

  @Mutating
  void emailThen(String order, @Incidental CountDownLatch sent, @Incidental CountDownLatch go) {
    mail.send(order);
    sent.countDown();
    Waits.await(go);
  }

  private void deliverTenTimes() throws InterruptedException {
    publish(topic, "order");
    listen(record -> sendAndFinishOnDelivery(11, record));
    awaitRecords(1);
  }

  private void sendAndFinish(ConsumerRecord<String, String> record) {
    sendAndFinishOnDelivery(1, record);
  }

  private void sendAndFinishOnDelivery(int number, ConsumerRecord<String, String> record) {
    sendEmail(record);
    if (results.size() < number) {
      laterStepFails();
    }
    finish();
  }

  private static MessageListener<String, String> listener(MessageListener<String, String> typed) {
    return typed;
  }
}
