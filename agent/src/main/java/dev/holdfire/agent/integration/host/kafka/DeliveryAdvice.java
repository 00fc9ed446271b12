package dev.holdfire.agent.integration.host.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfire.agent.integration.Installed;
import java.nio.ByteBuffer;
import java.util.Objects;
import net.bytebuddy.asm.Advice;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.listener.adapter.KafkaBackoffAwareMessageListenerAdapter;

/** One delivery of a record to its listener. */
final class DeliveryAdvice {
  private static final String BY_RETRY_TOPICS = "kafka_original-";
  private static final String BY_DEAD_LETTER_RECOVERER = "kafka_dlt-original-";
  private static final String FAILED_GROUP = "kafka_dlt-original-consumer-group";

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
    Coordinates failed = failedAt(record.headers(), BY_RETRY_TOPICS, group);
    if (failed != null) {
      return own.tracedTo(failed, listener instanceof KafkaBackoffAwareMessageListenerAdapter);
    }
    failed = failedAt(record.headers(), BY_DEAD_LETTER_RECOVERER, group);
    return failed != null ? own.tracedTo(failed, false) : own;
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
}
