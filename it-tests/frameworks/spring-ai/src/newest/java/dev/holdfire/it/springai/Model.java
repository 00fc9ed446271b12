package dev.holdfire.it.springai;

import dev.holdfire.it.turns.Script;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.model.tool.ToolCallingChatOptions;

/** In 2.0 the client's advisor runs the tools. */
final class Model extends ScriptedModel {
  static final boolean RUNS_TOOLS = false;

  Model(Script script) {
    super(script);
  }

  @Override
  public ChatOptions getOptions() {
    return ToolCallingChatOptions.builder().build();
  }
}
