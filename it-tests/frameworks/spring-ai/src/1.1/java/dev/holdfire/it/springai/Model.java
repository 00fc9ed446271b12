package dev.holdfire.it.springai;

import dev.holdfire.it.turns.Script;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.ai.model.tool.ToolCallingManager;
import org.springframework.ai.model.tool.ToolExecutionResult;

/** In 1.1 a model runs the tools, and calls itself with their results. */
final class Model extends ScriptedModel {
  static final boolean RUNS_TOOLS = true;

  private final ToolCallingManager tools = ToolCallingManager.builder().build();

  Model(Script script) {
    super(script);
  }

  @Override
  public ChatOptions getDefaultOptions() {
    return ToolCallingChatOptions.builder().build();
  }

  @Override
  public ChatResponse call(Prompt prompt) {
    ChatResponse response = super.call(prompt);
    if (!response.hasToolCalls()) {
      return response;
    }
    ToolExecutionResult result = tools.executeToolCalls(prompt, response);
    return result.returnDirect()
        ? new ChatResponse(ToolExecutionResult.buildGenerations(result))
        : call(new Prompt(result.conversationHistory(), prompt.getOptions()));
  }
}
