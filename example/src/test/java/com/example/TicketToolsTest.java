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
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TicketToolsTest {
  private final List<String> tickets = new ArrayList<>();
  private Holdfire.Scope scope;

  /** Tests share a JVM and so a ledger. A scope keeps one test's calls from holding another's. */
  @BeforeEach
  void openScope() {
    assertTrue(Holdfire.isActive(), "The agent is not attached");
    scope = Holdfire.scope(UUID.randomUUID().toString());
  }

  @AfterEach
  void closeScope() {
    scope.close();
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
