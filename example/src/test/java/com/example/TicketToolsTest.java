package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.holdfire.Holdfire;
import dev.holdfire.RepeatBlockedException;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TicketToolsTest {
  private final List<String> tickets = new ArrayList<>();

  /** Tests share a JVM, so a call that one leaves in doubt would hold the next one's. */
  @BeforeEach
  void forgetEarlierCalls() {
    assertTrue(Holdfire.isActive(), "The agent is not attached");
    Holdfire.resetForTests();
  }

  @Test
  void aTicketWhoseAnswerWasLostIsNotMadeAgain() {
    TicketTools tools =
        new TicketTools(
            title -> {
              tickets.add(title);
              throw new UncheckedIOException(new SocketTimeoutException());
            });

    assertThrows(UncheckedIOException.class, () -> tools.createTicket("Printer"));
    assertThrows(RepeatBlockedException.class, () -> tools.createTicket("Printer"));

    assertEquals(List.of("Printer"), tickets);
  }

  @Test
  void theSameTicketCanBeMadeTwiceOnPurpose() {
    TicketTools tools =
        new TicketTools(
            title -> {
              tickets.add(title);
              return "T-" + tickets.size();
            });

    assertEquals("T-1", tools.createTicket("Printer"));
    assertEquals("T-2", tools.createTicket("Printer"));
  }
}
