package shop;

import dev.holdfire.Holdfire;
import dev.holdfire.KeyReuseException;
import dev.holdfire.Mutating;
import dev.holdfire.NotAppliedException;
import dev.holdfire.Outcome;
import dev.holdfire.ProbeResult;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.RetryLimitException;
import java.lang.reflect.Proxy;
import java.util.function.Function;
import java.util.function.Supplier;
import shop.model.Order;
import shop.model.Ticket;

/** Uses each type that passes between an application and the agent. */
public final class Main {
  private final Desk desk = new Desk();

  public static void main(String[] arguments) {
    Main main = new Main();
    main.doubt();
    main.keys();
    main.cap();
    main.probe();
    System.out.printf(
        "lambda wrote %d, proxy wrote %d%n",
        writesOfTwoTries(desk -> order -> desk.send()), writesOfTwoTries(Main::proxy));
  }

  private void doubt() {
    Desk.outcomeOf(() -> desk.create(new Order("ink")));
    try {
      desk.create(new Order("ink"));
    } catch (RepeatBlockedException e) {
      System.out.println("repeat caught, explained as " + Holdfire.explain(e).get(0).outcome());
      int otherOrder = desk.create(new Order("paper")).number();
      int otherTenant;
      try (Holdfire.Scope scope = Holdfire.scope("acme")) {
        otherTenant = desk.create(new Order("ink")).number();
      }
      System.out.println("resolved " + Holdfire.resolve(e.invocationId(), Outcome.NOT_APPLIED));
      System.out.printf(
          "other order %d, other tenant %d, resolved order %d%n",
          otherOrder, otherTenant, desk.create(new Order("ink")).number());
    }
  }

  private void keys() {
    int first = desk.createOnce("key", new Order("ink")).number();
    int second = desk.createOnce("key", new Order("ink")).number();
    try {
      desk.createOnce("key", new Order("paper"));
    } catch (KeyReuseException e) {
      System.out.printf("keyed %d, replayed %d, reuse caught%n", first, second);
    }
  }

  private void cap() {
    int rejections = 0;
    while (rejections < 10) {
      try {
        reject(new Order("ink"));
      } catch (NotAppliedException e) {
        rejections++;
      } catch (RetryLimitException e) {
        System.out.printf("rejected %d times, limit caught%n", rejections);
        return;
      }
    }
  }

  private void probe() {
    desk.loseNextAnswer = true;
    Desk.outcomeOf(() -> file(new Order("ink")));
    System.out.println("probed " + file(new Order("ink")).number());
  }

  @Mutating
  private void reject(Order order) {
    throw new NotAppliedException();
  }

  @Mutating(probe = "wasFiled")
  private Ticket file(Order order) {
    return desk.send();
  }

  private ProbeResult wasFiled(Order order) {
    return ProbeResult.applied(new Ticket(99));
  }

  private static int writesOfTwoTries(Function<Desk, Tickets> client) {
    Desk desk = new Desk();
    Tickets tickets = client.apply(desk);
    Desk.outcomeOf(() -> tickets.create(new Order("toner")));
    Desk.outcomeOf(() -> tickets.create(new Order("toner")));
    return desk.sent;
  }

  private static Tickets proxy(Desk desk) {
    Supplier<Ticket> remote = desk::send;
    return (Tickets)
        Proxy.newProxyInstance(
            Tickets.class.getClassLoader(),
            new Class<?>[] {Tickets.class},
            (self, method, arguments) -> remote.get());
  }
}
