package dev.holdfire.it.quarkus;

import dev.langchain4j.service.MemoryId;
import dev.langchain4j.service.TokenStream;
import dev.langchain4j.service.UserMessage;
import io.quarkiverse.langchain4j.RegisterAiService;
import io.smallrye.mutiny.Multi;
import jakarta.enterprise.context.ApplicationScoped;
import org.eclipse.microprofile.faulttolerance.Retry;

/** Each form of AI service. */
@ApplicationScoped
@RegisterAiService(tools = Desk.class)
public interface Assistant {
  String ask(@MemoryId String conversation, @UserMessage String question);

  @Retry(maxRetries = 2, jitter = 0)
  String askWithRetries(@MemoryId String conversation, @UserMessage String question);

  Multi<String> multi(@MemoryId String conversation, @UserMessage String question);

  TokenStream tokens(@MemoryId String conversation, @UserMessage String question);
}
