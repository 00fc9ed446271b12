package dev.holdfire.demo.app;

import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import dev.holdfire.VersionConflictException;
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

  @Mutating
  @Tool("Adds a comment to a support ticket and returns the comment's number")
  public String comment(int number, String text) {
    return "Added comment " + helpDesk.postByUrlConnection("tickets/" + number + "/comments", text);
  }

  @Mutating
  @Tool("Closes a support ticket, unless it has changed since the given version")
  public String closeTicket(int number, int version) {
    try {
      helpDesk.put("tickets/" + number, version, "closed");
      return "Closed ticket " + number;
    } catch (StatusException answer) {
      answer.rethrowUnless(StatusException.STALE_VERSION);
      throw new VersionConflictException(Integer.valueOf(answer.body()), null);
    }
  }
}
