package dev.holdfire.demo.story;

import dev.holdfire.demo.app.Assistant;
import dev.holdfire.demo.app.Assistants;
import dev.holdfire.demo.app.HelpDeskClient;
import dev.holdfire.demo.app.Retries;
import dev.holdfire.demo.app.TicketTools;
import dev.langchain4j.model.chat.ChatModel;

/** Two libraries with three attempts each, neither of which knows of the other or of the write. */
final class NestedRetries implements Story {
  @Override
  public String title() {
    return "Spring Retry around Resilience4j repeats a write";
  }

  @Override
  public int failingRequests() {
    return 8;
  }

  @Override
  public Expectation expectation() {
    return new Expectation.Writes(1, "ticket");
  }

  @Override
  public String play(HelpDeskClient helpDesk) {
    ChatModel model = ScriptedModel.calling("createTicket", "{\"subject\": \"Screen is blank\"}");
    Assistant assistant = Assistants.throwingErrors(model, new TicketTools(helpDesk));
    return Retries.withSpringRetry(3, Retries.withResilience4j(3, assistant))
        .chat("My screen is blank.");
  }
}
