package dev.holdfire.demo.story;

import dev.holdfire.demo.app.Assistants;
import dev.holdfire.demo.app.HelpDeskClient;
import dev.holdfire.demo.app.RefundTools;
import dev.langchain4j.model.chat.ChatModel;

/** The model asks again. The tool's probe finds the first refund, so the model gets its number. */
final class Probe implements Story {
  @Override
  public String title() {
    return "A probe finds the write whose answer was lost";
  }

  @Override
  public int failingRequests() {
    return 1;
  }

  @Override
  public Expectation expectation() {
    return new Expectation.Answered(new Expectation.Writes(1, "refund"), "Paid refund 1");
  }

  @Override
  public String play(HelpDeskClient helpDesk) {
    ChatModel model = ScriptedModel.calling("refund", "{\"order\": 42}").askingAgainAfterAnError();
    return Assistants.tellingModelOfErrors(model, new RefundTools(helpDesk))
        .chat("Please refund order 42.");
  }
}
