package dev.holdfire.agent.integration.framework.springai;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.ChatClientResponse;
import org.springframework.ai.chat.metadata.ChatGenerationMetadata;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import reactor.core.publisher.Flux;

/** Notes the conversation at every advisor, since any of them may set it or copy the question. */
final class ConversationAdvice {
  private ConversationAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  static void enter(
      @Advice.This Object chain, @Advice.Argument(0) @Nullable ChatClientRequest request) {
    if (request != null) {
      Exchange.advised(
          chain,
          request.prompt().getUserMessage(),
          request.context().get("chat_memory_conversation_id"));
    }
  }

  /** Around what the application calls, which includes turning the answer into an object. */
  static final class Blocking {
    private Blocking() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter(
        @Advice.FieldValue("advisorChain") Object chain,
        @Advice.FieldValue("request") ChatClientRequest request) {
      if (Exchange.isBlockingOn(chain)) {
        return null;
      }
      Exchange exchange = Exchange.of(chain, request.prompt().getUserMessage());
      exchange.beginBlocking();
      return exchange;
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(
        @Advice.Enter @Nullable Object entered, @Advice.Thrown @Nullable Throwable error) {
      if (entered instanceof Exchange exchange) {
        exchange.endBlocking(error != null);
      }
    }
  }

  static final class Streaming {
    private Streaming() {}

    @Advice.OnMethodExit(inline = false)
    @AssignReturned.ToReturned
    static Flux<ChatClientResponse> exit(
        @Advice.FieldValue("advisorChain") Object chain,
        @Advice.Argument(0) ChatClientRequest request,
        @Advice.Return Flux<ChatClientResponse> chunks) {
      Exchange exchange = Exchange.of(chain, request.prompt().getUserMessage());
      // A reader may well cancel once it has the last chunk.
      AtomicBoolean isWhole = new AtomicBoolean();
      return chunks
          .doOnNext(chunk -> isWhole.set(endsAnswer(chunk.chatResponse())))
          .doOnComplete(() -> exchange.end(false))
          .doOnError(error -> exchange.end(true))
          .doOnCancel(() -> exchange.end(!isWhole.get()));
    }

    private static boolean endsAnswer(@Nullable ChatResponse chunk) {
      Generation choice = chunk == null || chunk.hasToolCalls() ? null : chunk.getResult();
      ChatGenerationMetadata metadata = choice == null ? null : choice.getMetadata();
      return metadata != null && !Objects.toString(metadata.getFinishReason(), "").isBlank();
    }
  }
}
