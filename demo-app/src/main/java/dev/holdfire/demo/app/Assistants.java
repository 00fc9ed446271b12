package dev.holdfire.demo.app;

import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.service.AiServices;

/** Builds assistants. The two kinds differ in who gets a tool's error, and so in who retries. */
public final class Assistants {
  private Assistants() {}

  /** LangChain4j's default: the model reads the error and decides what to do next. */
  public static Assistant tellingModelOfErrors(ChatModel model, Object... tools) {
    return AiServices.builder(Assistant.class).chatModel(model).tools(tools).build();
  }

  /** The error ends the turn and reaches the caller, who may retry the request. */
  public static Assistant throwingErrors(ChatModel model, Object... tools) {
    return AiServices.builder(Assistant.class)
        .chatModel(model)
        .tools(tools)
        .toolExecutionErrorHandler(
            (error, context) -> {
              throw error instanceof RuntimeException e ? e : new IllegalStateException(error);
            })
        .build();
  }
}
