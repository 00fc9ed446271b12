package dev.holdfire.demo.story;

import dev.holdfire.demo.app.Assistant;
import dev.holdfire.demo.app.Assistants;
import dev.holdfire.demo.app.CoordinatorTools;
import dev.holdfire.demo.app.EmailTools;
import dev.holdfire.demo.app.HelpDeskClient;
import dev.holdfire.demo.app.Retries;
import dev.langchain4j.model.chat.ChatModel;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A worker tries twice, and its coordinator issues the subtask twice: retries multiply. */
final class CoordinatorAndWorker implements Story {
  @Override
  public String title() {
    return "A coordinator and its worker both retry";
  }

  @Override
  public int failingRequests() {
    return 3;
  }

  @Override
  public Expectation expectation() {
    return new Expectation.Writes(1, "email");
  }

  @Override
  public boolean showsSpans() {
    return true;
  }

  @Override
  public String play(HelpDeskClient helpDesk) {
    ChatModel workerModel =
        ScriptedModel.calling(
            "sendEmail", "{\"to\": \"ada@example.com\", \"text\": \"Your refund is on its way.\"}");
    Assistant worker =
        Retries.withResilience4j(
            2, Assistants.throwingErrors(workerModel, new EmailTools(helpDesk)));

    ChatModel coordinatorModel =
        ScriptedModel.calling("delegate", "{\"subtask\": \"Tell Ada about her refund.\"}");
    ExecutorService workerThreads = Executors.newFixedThreadPool(2);
    try {
      Assistant coordinator =
          Assistants.tellingModelOfErrors(
              coordinatorModel, new CoordinatorTools(worker, workerThreads));
      return coordinator.chat("Ada's refund is approved. Let her know.");
    } finally {
      workerThreads.shutdown();
    }
  }
}
