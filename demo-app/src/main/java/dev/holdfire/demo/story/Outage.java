package dev.holdfire.demo.story;

import dev.holdfire.Holdfire;
import dev.holdfire.WriteReport;
import dev.holdfire.demo.app.Assistant;
import dev.holdfire.demo.app.HelpDeskClient;
import dev.holdfire.demo.app.HelpDeskException;
import dev.holdfire.demo.app.Retries;
import dev.holdfire.demo.app.TicketTools;
import java.util.List;
import java.util.Optional;

/**
 * One tool and one retry meet two failures. The first ticket is turned away twice, so its retries
 * go on. The second is made and its answer is lost, so it is held.
 */
final class Outage implements Story {
  private static final int TURNED_AWAY = 2;

  @Override
  public String title() {
    return "An outage heals, and a lost answer is held";
  }

  @Override
  public int failingRequests() {
    return 0;
  }

  @Override
  public boolean throttles(int request) {
    return request <= TURNED_AWAY;
  }

  @Override
  public boolean fails(int request) {
    return request == TURNED_AWAY + 2;
  }

  @Override
  public Expectation expectation() {
    return new Expectation.Answered(new Expectation.Writes(2, "ticket"), "Opened ticket 1");
  }

  @Override
  public Optional<String> replyHeading() {
    return Optional.of("What one retry made of two 429s, and then of a lost answer");
  }

  @Override
  public String play(HelpDeskClient helpDesk) {
    Assistant desk = Retries.withResilience4j(3, new TicketTools(helpDesk)::createTicket);
    return report(desk, "Screen flickers") + "\n" + report(desk, "Keyboard sticks");
  }

  private static String report(Assistant desk, String subject) {
    try {
      return subject + ": " + desk.chat(subject);
    } catch (HelpDeskException error) {
      List<?> outcomes = Holdfire.explain(error).stream().map(WriteReport::outcome).toList();
      return subject + ": " + error.getMessage() + " Its writes are " + outcomes + ".";
    }
  }
}
