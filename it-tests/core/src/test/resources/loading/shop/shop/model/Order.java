package shop.model;

import dev.holdfire.Incidental;
import java.util.List;
import java.util.UUID;

public final class Order {
  private final List<String> items;
  @Incidental private final UUID trace = UUID.randomUUID();

  public Order(String item) {
    items = List.of(item);
  }
}
