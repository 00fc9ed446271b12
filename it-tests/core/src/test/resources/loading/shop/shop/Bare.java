package shop;

import shop.model.Order;

/** Runs without the annotations jar. */
public final class Bare {
  public static void main(String[] arguments) {
    Tickets desk = new Desk();
    for (int attempt = 0; attempt < 2; attempt++) {
      System.out.println(Desk.outcomeOf(() -> desk.create(new Order("ink"))));
    }
    System.out.println("other order " + desk.create(new Order("paper")).number());
  }
}
