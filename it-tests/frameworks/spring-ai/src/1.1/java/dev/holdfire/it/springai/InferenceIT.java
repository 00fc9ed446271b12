package dev.holdfire.it.springai;

import dev.holdfire.it.turns.InferenceCases;
import org.springframework.ai.openai.OpenAiChatModel;
import org.springframework.ai.openai.api.OpenAiApi;
import org.springframework.retry.support.RetryTemplate;

class InferenceIT extends InferenceCases {
  @Override
  protected String ask(String baseUrl) {
    return OpenAiChatModel.builder()
        .openAiApi(OpenAiApi.builder().baseUrl(baseUrl).apiKey("none").build())
        .retryTemplate(RetryTemplate.builder().noBackoff().build())
        .build()
        .call("summarize");
  }
}
