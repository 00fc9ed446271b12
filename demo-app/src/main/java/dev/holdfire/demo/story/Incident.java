package dev.holdfire.demo.story;

import dev.holdfire.Holdfire;
import dev.holdfire.demo.app.HelpDeskClient;
import dev.holdfire.demo.app.HelpDeskException;
import dev.holdfire.demo.app.TicketTools;
import java.util.Optional;

/** A job's answer is lost and no probe can tell, so a person settles it from the command line. */
public final class Incident implements Story {
  public static final String CUSTOMER = "acme";

  @Override
  public String title() {
    return "An operator settles a lost answer";
  }

  @Override
  public int failingRequests() {
    return 1;
  }

  @Override
  public Expectation expectation() {
    return new Expectation.Answered(new Expectation.Writes(1, "ticket"), "already applied");
  }

  @Override
  public Optional<String> replyHeading() {
    return Optional.of("After the operator's verdict, the job's retry was told");
  }

  @Override
  public String play(HelpDeskClient helpDesk) {
    try {
      return openTicket(helpDesk);
    } catch (HelpDeskException lost) {
      helpDesk.pageOnCall();
      return openTicket(helpDesk);
    }
  }

  private static String openTicket(HelpDeskClient helpDesk) {
    try (Holdfire.Scope unused = Holdfire.scope(CUSTOMER)) {
      return new TicketTools(helpDesk).createTicket("Invoice 1017 is wrong");
    }
  }
}
