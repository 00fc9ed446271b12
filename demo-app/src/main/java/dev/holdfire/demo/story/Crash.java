package dev.holdfire.demo.story;

import dev.holdfire.demo.app.HelpDeskClient;
import dev.holdfire.demo.app.TicketTools;
import java.util.Optional;

/**
 * A job is killed between its write and the answer, and runs again. The SQLite ledger remembers.
 */
final class Crash implements Story {
  @Override
  public String title() {
    return "The process is killed mid-write, and restarts";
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
  public boolean crashes() {
    return true;
  }

  @Override
  public Optional<String> replyHeading() {
    return Optional.of("After its restart, the job was told");
  }

  @Override
  public String play(HelpDeskClient helpDesk) {
    return new TicketTools(helpDesk).createTicket("Nightly backup failed");
  }
}
