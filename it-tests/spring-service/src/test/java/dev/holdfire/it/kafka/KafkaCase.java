package dev.holdfire.it.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Mutating;
import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.servers.Servers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.CommonErrorHandler;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.kafka.listener.MessageListener;

/** A topic of the test's own, a mail tool, and the application's last resort for a record. */
@ExtendWith(Servers.WithBroker.class)
abstract class KafkaCase implements AutoCloseable {
  final String topic = Fork.unique();
  final String group = Fork.unique();
  final FarSide mail = new FarSide();

  /** What the listener got from the tool, delivery by delivery. */
  final List<String> results = new CopyOnWriteArrayList<>();

  /** The errors with which the error handler has given records up. */
  final List<Exception> givenUp = new CopyOnWriteArrayList<>();

  final List<AutoCloseable> open = new ArrayList<>();
  private final Semaphore finished = new Semaphore(0);

  /** Apart, so that only forks connect. */
  static final class Producer {
    static final KafkaTemplate<String, String> TEMPLATE =
        new KafkaTemplate<>(
            new DefaultKafkaProducerFactory<>(
                Map.of(
                    "bootstrap.servers",
                    Servers.brokerAddress(),
                    "enable.idempotence",
                    false,
                    "retry.backoff.ms",
                    10),
                new StringSerializer(),
                new StringSerializer()));

    private Producer() {}
  }

  @Mutating
  String email(String order) {
    return mail.send(order);
  }

  /** The step that the tests' listeners share. The topic keeps tests apart. */
  void sendEmail(ConsumerRecord<String, String> record) {
    results.add(email(topic + record.value()));
  }

  void publish(String to, String value, Header... headers) {
    Producer.TEMPLATE
        .send(new ProducerRecord<>(to, 0, (String) null, value, List.of(headers)))
        .join();
  }

  /** What a record has if it was derived from one that had failed on this topic. */
  static Header[] inheritedFrom(String failedTopic) {
    List<Header> headers = new ArrayList<>();
    for (String prefix : List.of("kafka_original-", "kafka_dlt-original-")) {
      headers.add(new RecordHeader(prefix + "topic", failedTopic.getBytes(UTF_8)));
      headers.add(new RecordHeader(prefix + "partition", new byte[4]));
      headers.add(new RecordHeader(prefix + "offset", new byte[8]));
      headers.add(new RecordHeader(prefix + "timestamp", new byte[8]));
    }
    return headers.toArray(Header[]::new);
  }

  /** A record has come to its end, well or not. */
  void finish() {
    finished.release();
  }

  void awaitRecords(int count) throws InterruptedException {
    assertThat(finished.tryAcquire(count, 60, SECONDS)).as("records that ended").isTrue();
  }

  /** Spring's default: ten deliveries with no pause. */
  DefaultErrorHandler tenDeliveries() {
    return new DefaultErrorHandler(
        (record, error) -> {
          givenUp.add(error);
          finish();
        });
  }

  void listen(MessageListener<String, String> listener) {
    listen(group, tenDeliveries(), listener, topic);
  }

  void listen(String inGroup, CommonErrorHandler errors, Object listener, String... topics) {
    ContainerProperties properties = new ContainerProperties(topics);
    properties.setGroupId(inGroup);
    properties.setMessageListener(listener);
    properties.setPollTimeout(20);
    var container = new KafkaMessageListenerContainer<>(consumers(), properties);
    container.setCommonErrorHandler(errors);
    container.start();
    open.add(container::stop);
  }

  static ConsumerFactory<String, String> consumers() {
    return new DefaultKafkaConsumerFactory<>(
        Map.of(
            "bootstrap.servers",
            Servers.brokerAddress(),
            "auto.offset.reset",
            "earliest",
            "fetch.max.wait.ms",
            10,
            "retry.backoff.ms",
            10),
        new StringDeserializer(),
        new StringDeserializer());
  }

  static void laterStepFails() {
    throw new IllegalStateException("a later step failed");
  }

  @Override
  public void close() throws Exception {
    for (AutoCloseable each : open) {
      each.close();
    }
  }
}
