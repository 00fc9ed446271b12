package dev.holdfire.demo.app;

import dev.holdfire.Invocation;
import dev.holdfire.Mutating;
import dev.holdfire.NotAppliedException;
import dev.holdfire.Outcome;
import dev.langchain4j.agent.tool.Tool;
import java.util.List;

/** Lets a model write to customers. */
public class EmailTools {
  private final HelpDeskClient helpDesk;

  public EmailTools(HelpDeskClient helpDesk) {
    this.helpDesk = helpDesk;
  }

  @Mutating
  @Tool("Sends an email to a customer and returns its number")
  public String sendEmail(String to, String text) {
    return "Sent email " + helpDesk.post("emails", "To: " + to + "\n\n" + text);
  }

  /** Reports each recipient as it goes, so that a caller can learn how far a failed batch got. */
  @Mutating
  @Tool("Sends the same email to several customers")
  public String sendToAll(List<String> recipients, String text) {
    Invocation batch = Invocation.current();
    recipients.forEach(to -> batch.item(to, Outcome.NOT_APPLIED));
    for (String to : recipients) {
      batch.item(to, Outcome.UNKNOWN);
      try {
        helpDesk.post("emails", "To: " + to + "\n\n" + text);
      } catch (StatusException answer) {
        answer.rethrowUnless(StatusException.THROTTLED);
        batch.item(to, Outcome.NOT_APPLIED);
        throw new NotAppliedException("The help desk takes no more emails just now.");
      }
      batch.item(to, Outcome.APPLIED);
    }
    return "Emailed " + String.join(", ", recipients);
  }
}
