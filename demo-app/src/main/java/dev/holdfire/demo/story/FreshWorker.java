package dev.holdfire.demo.story;

import dev.holdfire.demo.app.Assistant;
import dev.holdfire.demo.app.Assistants;
import dev.holdfire.demo.app.DispatchTools;
import dev.holdfire.demo.app.HelpDeskClient;
import dev.holdfire.demo.app.Retries;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;

/**
 * Three JVMs share a ledger. A worker dies between its write and its answer, and the coordinator
 * hands the subtask to a fresh one at another address.
 */
final class FreshWorker implements Story {
  @Override
  public String title() {
    return "A worker dies, and a fresh JVM gets its subtask";
  }

  @Override
  public int failingRequests() {
    return 0;
  }

  @Override
  public Expectation expectation() {
    return new Expectation.Answered(new Expectation.Writes(1, "email"), "Sent email 1");
  }

  @Override
  public Optional<String> replyHeading() {
    return Optional.of("The fresh worker answered its coordinator");
  }

  @Override
  public boolean showsSpans() {
    return true;
  }

  @Override
  public String play(HelpDeskClient helpDesk) {
    try (WorkerJvm first = new WorkerJvm(helpDesk.address(), WorkerJvm.Fate.DIES_AFTER_ITS_WRITE);
        WorkerJvm fresh = new WorkerJvm(helpDesk.address(), WorkerJvm.Fate.ANSWERS)) {
      DispatchTools tools =
          new DispatchTools(List.of(helpDesk.at(first.address()), helpDesk.at(fresh.address())));
      ScriptedModel model = ScriptedModel.calling("dispatch", "{\"customer\": \"bo@example.com\"}");
      Assistant coordinator = Retries.withResilience4j(2, Assistants.throwingErrors(model, tools));
      return coordinator.chat("Bo's parcel has shipped. Let him know.");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
