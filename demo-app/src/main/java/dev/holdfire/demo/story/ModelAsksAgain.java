package dev.holdfire.demo.story;

import dev.holdfire.demo.app.Assistants;
import dev.holdfire.demo.app.HelpDeskClient;
import dev.holdfire.demo.app.TicketTools;
import dev.langchain4j.model.chat.ChatModel;
import java.util.Optional;

/** No code retries. The model reads the tool's error, and asks for the same call again. */
final class ModelAsksAgain implements Story {
  @Override
  public String title() {
    return "The model asks again after an error";
  }

  @Override
  public int failingRequests() {
    return 1;
  }

  @Override
  public Expectation expectation() {
    return new Expectation.Writes(1, "ticket");
  }

  @Override
  public Optional<String> replyHeading() {
    return Optional.of("What the model was told when the answer was lost, and when it asked again");
  }

  @Override
  public String play(HelpDeskClient helpDesk) {
    ChatModel model =
        ScriptedModel.calling("createTicket", "{\"subject\": \"Cannot log in\"}")
            .askingAgainAfterAnError();
    return Assistants.tellingModelOfErrors(model, new TicketTools(helpDesk))
        .chat("I cannot log in.");
  }
}
