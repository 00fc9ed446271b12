package dev.holdfire.agent.integration.host.sqs;

import dev.holdfire.agent.engine.delivery.Deliveries;
import dev.holdfire.agent.engine.frame.RequestRun;
import dev.holdfire.agent.integration.Installed;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;
import org.springframework.messaging.Message;

/** One delivery of a message. The request follows the listener to whichever thread runs it. */
final class MessageAdvice {
  private MessageAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  static Runnable enter(@Advice.Argument(0) Message<?> message) {
    Map<String, Object> headers = message.getHeaders();
    // An interceptor that rebuilds the message gives it a random id, but keeps this header.
    Object id =
        headers.get("Sqs_SourceData")
                instanceof software.amazon.awssdk.services.sqs.model.Message source
            ? source.messageId()
            : null;
    Deliveries deliveries = Installed.engine().deliveries();
    RequestRun run =
        id == null ? null : deliveries.runOf("sqs:" + headers.get("Sqs_QueueUrl") + ":" + id);
    // The visibility timeout spaces redeliveries out already.
    return deliveries.openPaced("Spring Cloud AWS SQS", run, false);
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  static void exit(@Advice.Enter @Nullable Runnable end) {
    if (end != null) {
      end.run();
    }
  }
}
