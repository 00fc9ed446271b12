package shop;

import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.BiFunction;
import shop.model.Order;

/** Hands its objects, and its stack frames, to a tool of the container. */
public final class Guest {
  public static void use(BiFunction<String, Object, Object> archive) {
    try {
      archive.apply("first", List.of(new Order("ink")));
    } catch (UncheckedIOException e) {
      System.out.println("lost");
    }
    Object receipt = archive.apply("second", new Order("paper"));
    System.out.println("replayed " + receipt.equals(archive.apply("second", new Order("paper"))));
  }
}
