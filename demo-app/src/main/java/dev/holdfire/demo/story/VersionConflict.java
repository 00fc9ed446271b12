package dev.holdfire.demo.story;

import dev.holdfire.VersionConflictException;
import dev.holdfire.demo.app.HelpDeskClient;
import dev.holdfire.demo.app.Retries;
import dev.holdfire.demo.app.TicketTools;
import java.util.Objects;

/**
 * Someone else has changed the ticket. No retry can win, so the caller gets the conflict at once.
 */
final class VersionConflict implements Story {
  @Override
  public String title() {
    return "A version conflict goes to its caller";
  }

  @Override
  public int failingRequests() {
    return 0;
  }

  @Override
  public Expectation expectation() {
    return new Expectation.Reconciled();
  }

  @Override
  public String play(HelpDeskClient helpDesk) {
    TicketTools tickets = new TicketTools(helpDesk);
    try {
      return Retries.withSpringRetry(3, request -> tickets.closeTicket(7, 1)).chat("Close it.");
    } catch (VersionConflictException conflict) {
      return tickets.closeTicket(7, (Integer) Objects.requireNonNull(conflict.currentVersion()));
    }
  }
}
