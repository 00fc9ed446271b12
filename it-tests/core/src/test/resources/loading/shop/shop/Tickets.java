package shop;

import dev.holdfire.Mutating;
import shop.model.Order;
import shop.model.Ticket;

/** Declared apart from its implementation, so the agent must read it through the same loader. */
interface Tickets {
  @Mutating
  Ticket create(Order order);
}
