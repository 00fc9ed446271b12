package dev.holdfire.demo.story;

import dev.holdfire.demo.app.Assistants;
import dev.holdfire.demo.app.HelpDeskClient;
import dev.holdfire.demo.app.TicketTools;
import dev.langchain4j.model.chat.ChatModel;

/** The tool is called once and returns normally. Its HTTP client has sent the POST twice. */
final class NobodyRetries implements Story {
  @Override
  public String title() {
    return "Nobody wrote a retry, and two POSTs arrive";
  }

  @Override
  public int failingRequests() {
    return 1;
  }

  @Override
  public Expectation expectation() {
    return new Expectation.Writes(1, "comment");
  }

  @Override
  public String play(HelpDeskClient helpDesk) {
    ChatModel model = ScriptedModel.calling("comment", "{\"number\": 7, \"text\": \"Rebooted\"}");
    return Assistants.tellingModelOfErrors(model, new TicketTools(helpDesk))
        .chat("Note on ticket 7 that I have rebooted.");
  }
}
