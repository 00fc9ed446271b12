package shop;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import java.util.function.Supplier;
import shop.model.Order;
import shop.model.Ticket;

/** Uses nothing of Holdfire but its annotations. */
final class Desk implements Tickets {
  int sent;
  boolean loseNextAnswer = true;

  @Override
  public Ticket create(Order order) {
    return send();
  }

  @Mutating
  Ticket createOnce(@IdempotencyKey String key, Order order) {
    return send();
  }

  @ReadOnly
  Ticket find(Order order) {
    return send();
  }

  Ticket send() {
    sent++;
    if (loseNextAnswer) {
      loseNextAnswer = false;
      throw new Lost();
    }
    return new Ticket(sent);
  }

  static String outcomeOf(Supplier<Ticket> call) {
    try {
      return "ticket " + call.get().number();
    } catch (RuntimeException e) {
      return e.getClass().getSimpleName();
    }
  }

  static final class Lost extends RuntimeException {}
}
