package dev.holdfire.agent.integration.framework;

import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.integration.client.HarmlessAdvice;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.ArrayList;
import java.util.List;

/** Model inference changes nothing, so inside a write it keeps its retries, though it is a POST. */
final class InferenceIntegration implements Integration {
  private static final String LANGCHAIN4J = "dev.langchain4j.";
  private static final String SPRING_AI = "org.springframework.ai.";

  private static final List<String> SPRING_AI_MODELS =
      List.of(
          "chat.model.ChatModel",
          "embedding.AbstractEmbeddingModel",
          "embedding.DocumentEmbeddingModel",
          "embedding.EmbeddingModel",
          "image.ImageModel",
          "moderation.ModerationModel");

  @Override
  public IntegrationName name() {
    return IntegrationName.MODEL_INFERENCE;
  }

  @Override
  public String library() {
    return "Model inference inside a write";
  }

  @Override
  public boolean isAuxiliary() {
    return true;
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        inference(LANGCHAIN4J + "model.chat.ChatModel", "chat", "chatAsync"),
        inference(LANGCHAIN4J + "model.chat.StreamingChatModel", "chat"),
        // Every provider's embedding and moderation goes through it.
        Hook.optional(
            new Hook.Around(
                LANGCHAIN4J + "internal.RetryUtils$RetryPolicy",
                namedOneOf("withRetry", "attemptAsync"),
                ProviderRetryAdvice.class)),
        inference(SPRING_AI + "chat.client.advisor.ChatModelCallAdvisor", "adviseCall"));
  }

  @Override
  public List<Hook.Around> hooksOnSubtypes() {
    List<Hook.Around> hooks = new ArrayList<>();
    for (String model : SPRING_AI_MODELS) {
      hooks.add(new Hook.Around(SPRING_AI + model, named("call"), HarmlessAdvice.class));
    }
    hooks.add(
        new Hook.Around(SPRING_AI + "tool.ToolCallback", named("call"), ModelsToolAdvice.class));
    return hooks;
  }

  private static Hook inference(String type, String... methods) {
    // Each stands alone, so that one provider's version does not cost the others their retries.
    return Hook.optional(new Hook.Around(type, namedOneOf(methods), HarmlessAdvice.class));
  }
}
