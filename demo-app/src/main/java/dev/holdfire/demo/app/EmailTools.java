package dev.holdfire.demo.app;

import dev.holdfire.Mutating;
import dev.langchain4j.agent.tool.Tool;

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
}
