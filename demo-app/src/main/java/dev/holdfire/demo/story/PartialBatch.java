package dev.holdfire.demo.story;

import dev.holdfire.Holdfire;
import dev.holdfire.NotAppliedException;
import dev.holdfire.Outcome;
import dev.holdfire.WriteReport;
import dev.holdfire.demo.app.Assistant;
import dev.holdfire.demo.app.EmailTools;
import dev.holdfire.demo.app.HelpDeskClient;
import dev.holdfire.demo.app.Retries;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The fifth of five emails is throttled. Its caller asks Holdfire which are missing, and sends
 * those.
 */
final class PartialBatch implements Story {
  private static final List<String> CUSTOMERS = List.of("ada", "ben", "cleo", "dev", "eve");
  private static final String NOTICE = "We are closed on Monday.";

  @Override
  public String title() {
    return "A batch of five fails at its last email";
  }

  @Override
  public int failingRequests() {
    return 0;
  }

  @Override
  public Expectation expectation() {
    return new Expectation.Writes(CUSTOMERS.size(), "email");
  }

  @Override
  public boolean throttles(int request) {
    return request == CUSTOMERS.size();
  }

  @Override
  public Optional<String> replyHeading() {
    return Optional.of("What Holdfire.explain said of the batch, and what its caller then did");
  }

  @Override
  public String play(HelpDeskClient helpDesk) {
    EmailTools emails = new EmailTools(helpDesk);
    Assistant mailer = Retries.withResilience4j(2, text -> emails.sendToAll(CUSTOMERS, text));
    try {
      return mailer.chat(NOTICE);
    } catch (NotAppliedException stopped) {
      List<String> lines = new ArrayList<>();
      for (WriteReport batch : Holdfire.explain(stopped)) {
        lines.add(batch.tool() + " is " + batch.outcome() + ": " + batch.items());
        List<String> missing =
            CUSTOMERS.stream().filter(to -> batch.items().get(to) == Outcome.NOT_APPLIED).toList();
        lines.add(emails.sendToAll(missing, NOTICE));
      }
      return String.join("\n", lines);
    }
  }
}
