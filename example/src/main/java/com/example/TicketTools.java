package com.example;

import dev.holdfire.Mutating;
import java.util.function.UnaryOperator;

public class TicketTools {
  private final UnaryOperator<String> helpDesk;

  public TicketTools(UnaryOperator<String> helpDesk) {
    this.helpDesk = helpDesk;
  }

  @Mutating
  public String createTicket(String title) {
    return helpDesk.apply(title);
  }
}
