package dev.holdfire.demo.app;

import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import dev.langchain4j.agent.tool.Tool;

/** What a model can do with support tickets. */
public class TicketTools {
  private final HelpDeskClient helpDesk;

  public TicketTools(HelpDeskClient helpDesk) {
    this.helpDesk = helpDesk;
  }

  @Mutating
  @Tool("Opens a support ticket and returns its number")
  public String createTicket(String subject) {
    return "Opened ticket " + helpDesk.post("tickets", subject);
  }

  @ReadOnly
  @Tool("Looks up the status of a support ticket")
  public String ticketStatus(int number) {
    return helpDesk.get("tickets/" + number);
  }
}
