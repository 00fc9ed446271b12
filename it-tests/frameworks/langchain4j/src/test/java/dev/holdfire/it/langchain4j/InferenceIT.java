package dev.holdfire.it.langchain4j;

import dev.holdfire.it.turns.InferenceCases;
import dev.langchain4j.model.openai.OpenAiChatModel;

class InferenceIT extends InferenceCases {
  @Override
  protected String ask(String baseUrl) {
    return OpenAiChatModel.builder()
        .baseUrl(baseUrl)
        .apiKey("none")
        .modelName("m")
        .maxRetries(0)
        .build()
        .chat("summarize");
  }
}
