package dev.holdfire.demo.story;

import dev.holdfire.demo.app.Assistant;
import dev.holdfire.demo.app.Assistants;
import dev.holdfire.demo.app.HelpDeskClient;
import dev.holdfire.demo.app.Retries;
import dev.holdfire.demo.app.TicketTools;
import dev.langchain4j.model.chat.ChatModel;

/** A read fails twice and then works. Repeating it is harmless, so it must keep its retries. */
final class FlakyRead implements Story {
  @Override
  public String title() {
    return "A flaky read recovers on its third try";
  }

  @Override
  public int failingRequests() {
    return 2;
  }

  @Override
  public Expectation expectation() {
    return new Expectation.RecoveredRead("Ticket 7 is open");
  }

  @Override
  public String play(HelpDeskClient helpDesk) {
    ChatModel model = ScriptedModel.calling("ticketStatus", "{\"number\": 7}");
    Assistant assistant = Assistants.throwingErrors(model, new TicketTools(helpDesk));
    return Retries.withResilience4j(3, assistant).chat("Any news on ticket 7?");
  }
}
