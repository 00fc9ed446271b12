package dev.holdfire.it.springai;

import dev.holdfire.it.turns.InferenceCases;
import org.springframework.ai.openai.OpenAiChatModel;
import org.springframework.ai.openai.OpenAiChatOptions;

class InferenceIT extends InferenceCases {
  @Override
  protected String ask(String baseUrl) {
    return OpenAiChatModel.builder()
        .options(
            OpenAiChatOptions.builder()
                .baseUrl(baseUrl)
                .apiKey("none")
                .model("m")
                .maxRetries(0)
                .build())
        .build()
        .call("summarize");
  }
}
