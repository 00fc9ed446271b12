package dev.holdfire.agent.integration.host.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.Installed;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import net.bytebuddy.asm.Advice;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.listener.adapter.KafkaBackoffAwareMessageListenerAdapter;
import org.springframework.kafka.retrytopic.DestinationTopic;

/** One delivery of a record to its listener. */
final class DeliveryAdvice {
  private static final String BY_RETRY_TOPICS = "kafka_original-";
  private static final String BY_DEAD_LETTER_RECOVERER = "kafka_dlt-original-";
  private static final String FAILED_GROUP = "kafka_dlt-original-consumer-group";

  /** Holds the topic that a record was moved to, a space, and its first delivery's request id. */
  private static final String MOVED = "holdfire_moved";

  private static final FailureRoutes ROUTES = new FailureRoutes();

  /** The first delivery of each record whose inherited headers name another record. */
  private static final WeakIdentityMap<ConsumerRecord<?, ?>, Coordinates> MISLABELLED =
      new WeakIdentityMap<>();

  private DeliveryAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  static Runnable enter(
      @Advice.Argument(0) ConsumerRecord<?, ?> record,
      @Advice.FieldValue("consumerGroupId") @Nullable String group,
      @Advice.FieldValue("listener") @Nullable Object listener) {
    String id = firstDelivery(record, Objects.requireNonNullElse(group, ""), listener).requestId();
    return Installed.engine().delivery(id);
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  static void exit(@Advice.Enter @Nullable Runnable end) {
    if (end != null) {
      end.run();
    }
  }

  private static Coordinates firstDelivery(
      ConsumerRecord<?, ?> record, String group, @Nullable Object listener) {
    Coordinates own =
        new Coordinates(
            group, record.topic(), record.partition(), record.offset(), record.timestamp());
    boolean isRetryListener = listener instanceof KafkaBackoffAwareMessageListenerAdapter;
    Coordinates moved = movedFrom(record);
    if (moved != null) {
      MISLABELLED.put(record, moved);
      return own.tracedTo(moved, isRetryListener);
    }
    for (String prefix : List.of(BY_RETRY_TOPICS, BY_DEAD_LETTER_RECOVERER)) {
      Coordinates failed = failedAt(record.headers(), prefix, group);
      boolean isRetried = isRetryListener && prefix.equals(BY_RETRY_TOPICS);
      if (failed != null && ROUTES.leads(failed.topic(), own.topic(), isRetried)) {
        return own.tracedTo(failed, isRetried);
      } else if (failed != null) {
        MISLABELLED.put(record, own);
      }
    }
    return own;
  }

  /** Null unless the header was written for this topic, since it can be inherited too. */
  private static @Nullable Coordinates movedFrom(ConsumerRecord<?, ?> record) {
    String header = new String(first(record.headers(), MOVED), UTF_8);
    String start = record.topic() + " ";
    return header.startsWith(start)
        ? Coordinates.ofRequestId(header.substring(start.length()))
        : null;
  }

  /** Null unless the headers are all there and well formed: any producer can set them. */
  private static @Nullable Coordinates failedAt(Headers headers, String prefix, String ownGroup) {
    byte[] topic = first(headers, prefix + "topic");
    if (topic.length == 0) {
      return null;
    }
    byte[] partition = first(headers, prefix + "partition");
    byte[] offset = first(headers, prefix + "offset");
    byte[] timestamp = first(headers, prefix + "timestamp");
    if (partition.length != Integer.BYTES
        || offset.length != Long.BYTES
        || timestamp.length != Long.BYTES) {
      return null;
    }
    byte[] group = first(headers, FAILED_GROUP);
    return new Coordinates(
        group.length == 0 ? ownGroup : new String(group, UTF_8),
        new String(topic, UTF_8),
        ByteBuffer.wrap(partition).getInt(),
        ByteBuffer.wrap(offset).getLong(),
        ByteBuffer.wrap(timestamp).getLong());
  }

  /** Each further failure may append another header of the same name. */
  private static byte[] first(Headers headers, String name) {
    for (Header header : headers.headers(name)) {
      if (header.value() != null) {
        return header.value();
      }
    }
    return new byte[0];
  }

  /** Spring sets up a listener's retry topics, which follow its main topic in the list. */
  static final class RetryTopics {
    private RetryTopics() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.Argument(1) List<DestinationTopic> topics) {
      ROUTES.add(topics.stream().map(DestinationTopic::getDestinationName).toList());
    }
  }

  /**
   * A failed record moves to a retry topic or a dead-letter topic. Spring keeps the headers that it
   * inherited, so only a header of Holdfire's can say where it really failed.
   */
  static final class Moving {
    private Moving() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(
        @Advice.Argument(0) ProducerRecord<?, ?> copy,
        @Advice.Argument(2) ConsumerRecord<?, ?> failed) {
      ROUTES.add(List.of(failed.topic(), copy.topic()));
      Coordinates first = MISLABELLED.get(failed);
      if (first != null) {
        String moved = copy.topic() + " " + first.requestId();
        copy.headers().remove(MOVED).add(MOVED, moved.getBytes(UTF_8));
      }
    }
  }
}
