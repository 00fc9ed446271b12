package dev.holdfire.demo.story;

import dev.holdfire.demo.app.Assistant;
import dev.holdfire.demo.app.Assistants;
import dev.holdfire.demo.app.HelpDeskClient;
import dev.holdfire.demo.app.Retries;
import dev.holdfire.demo.app.TicketTools;
import dev.langchain4j.model.chat.ChatModel;

/** A read never works, under two layers of three attempts each. One cap covers both layers. */
final class DeadRead implements Story {
  @Override
  public String title() {
    return "Nested retries hammer a dead read";
  }

  @Override
  public int failingRequests() {
    return Integer.MAX_VALUE;
  }

  @Override
  public Expectation expectation() {
    return new Expectation.CappedRead(3);
  }

  @Override
  public String play(HelpDeskClient helpDesk) {
    ChatModel model = ScriptedModel.calling("ticketStatus", "{\"number\": 8}");
    Assistant assistant = Assistants.throwingErrors(model, new TicketTools(helpDesk));
    return Retries.withSpringRetry(3, Retries.withResilience4j(3, assistant))
        .chat("Any news on ticket 8?");
  }
}
