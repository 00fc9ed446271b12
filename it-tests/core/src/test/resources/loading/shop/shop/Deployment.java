package shop;

import shop.model.Order;

/** On its first run, leaves the agent an argument, a result, a write's error and a read's. */
public final class Deployment {
  public static void main(String[] arguments) {
    Desk desk = new Desk();
    System.out.println(Desk.outcomeOf(() -> desk.create(new Order("ink"))));
    System.out.println(Desk.outcomeOf(() -> desk.createOnce("key", new Order("paper"))));
    desk.loseNextAnswer = desk.sent > 0;
    System.out.println(Desk.outcomeOf(() -> desk.find(new Order("ink"))));
    System.out.println("sent " + desk.sent);
  }
}
