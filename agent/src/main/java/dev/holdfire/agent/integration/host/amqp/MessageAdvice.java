package dev.holdfire.agent.integration.host.amqp;

import dev.holdfire.agent.engine.delivery.Deliveries;
import dev.holdfire.agent.engine.frame.RequestRun;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.Installed;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.core.MessageProperties;

/** One call of a listener with a message. A batch listener gets a list, and no request. */
final class MessageAdvice {
  /** What the listener was last given of each delivery. */
  private static final WeakIdentityMap<MessageProperties, Part> LATEST = new WeakIdentityMap<>();

  /** A producer may pack several messages into one, and all but the last share its properties. */
  private record Part(WeakReference<Message> message, int number, RequestRun run) {}

  private MessageAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  static @Nullable Runnable enter(@Advice.Argument(1) Object data) {
    if (!(data instanceof Message message)) {
      return null;
    }
    Deliveries deliveries = Installed.engine().deliveries();
    MessageProperties properties = message.getMessageProperties();
    String id = properties.getMessageId();
    return deliveries.openPaced(
        "Spring AMQP",
        id == null || id.isBlank() ? null : runOf(message, deliveries),
        Boolean.TRUE.equals(properties.isRedelivered()));
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  static void exit(@Advice.Enter @Nullable Runnable end) {
    if (end != null) {
      end.run();
    }
  }

  private static RequestRun runOf(Message message, Deliveries deliveries) {
    MessageProperties properties = message.getMessageProperties();
    Part latest = LATEST.get(properties);
    if (latest != null && latest.message.refersTo(message)) {
      return latest.run.again();
    }
    int number = latest == null ? 0 : latest.number + 1;
    String part = properties.isLastInBatch() ? "last" : String.valueOf(number);
    // The producer chooses the id, so the body has to tell its messages apart too.
    CRC32C body = new CRC32C();
    body.update(message.getBody());
    String id =
        "amqp:"
            + properties.getConsumerQueue()
            + ":"
            + properties.getMessageId()
            + ":"
            + part
            + ":"
            + body.getValue();
    RequestRun run = deliveries.runOfReusable(id, !hasComeBack(properties));
    LATEST.put(properties, new Part(new WeakReference<>(message), number, run));
    return run;
  }

  /** RabbitMQ takes a message that returns through another queue for a new one, but marks it. */
  private static boolean hasComeBack(MessageProperties properties) {
    return Boolean.TRUE.equals(properties.isRedelivered())
        || properties.getHeaders().containsKey("x-original-exchange")
        || Stream.ofNullable(properties.getXDeathHeader())
            .flatMap(List::stream)
            .anyMatch(death -> Objects.equals(properties.getConsumerQueue(), death.get("queue")));
  }
}
