package dev.holdfire.agent.integration.host.transaction;

import com.rabbitmq.client.DefaultConsumer;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.rabbit.connection.RabbitAccessor;
import org.springframework.amqp.rabbit.listener.BlockingQueueConsumer;

/** Around a template's send, and around each container's messages with their commit or rollback. */
final class AmqpChannelAdvice {
  private AmqpChannelAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  static Runnable enter(@Advice.This RabbitAccessor template, @Advice.Argument(0) Object channel) {
    return ListenerSession.templateSends(channel, template.isChannelTransacted());
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  static void exit(@Advice.Enter @Nullable Runnable end) {
    if (end != null) {
      end.run();
    }
  }

  static final class Simple {
    private Simple() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter(
        @Advice.This RabbitAccessor container, @Advice.Argument(0) BlockingQueueConsumer consumer) {
      return container.isChannelTransacted() ? ListenerSession.begin(consumer.getChannel()) : null;
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(
        @Advice.Enter @Nullable Object begun, @Advice.Thrown @Nullable Throwable error) {
      ListenerSession.end(begun, error);
    }
  }

  static final class Direct {
    private Direct() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter(
        @Advice.FieldValue("this$0") RabbitAccessor container,
        @Advice.This DefaultConsumer consumer) {
      return container.isChannelTransacted() ? ListenerSession.begin(consumer.getChannel()) : null;
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(
        @Advice.Enter @Nullable Object begun, @Advice.Thrown @Nullable Throwable error) {
      ListenerSession.end(begun, error);
    }
  }
}
