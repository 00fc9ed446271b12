package dev.holdfire.demo.story;

import dev.holdfire.demo.app.Assistant;
import dev.holdfire.demo.app.Assistants;
import dev.holdfire.demo.app.HelpDeskClient;
import dev.holdfire.demo.app.Retries;
import dev.holdfire.demo.app.TicketTools;
import dev.langchain4j.model.chat.ChatModel;

/** The ticket is made but the answer is lost, so Spring Retry runs the request again. */
final class RetriedWrite implements Story {
  @Override
  public String title() {
    return "Spring Retry repeats a write";
  }

  @Override
  public int failingRequests() {
    return 2;
  }

  @Override
  public Expectation expectation() {
    return new Expectation.Writes(1, "ticket");
  }

  @Override
  public String play(HelpDeskClient helpDesk) {
    ChatModel model = ScriptedModel.calling("createTicket", "{\"subject\": \"Printer on fire\"}");
    Assistant assistant = Assistants.throwingErrors(model, new TicketTools(helpDesk));
    return Retries.withSpringRetry(3, assistant).chat("My printer is on fire.");
  }
}
