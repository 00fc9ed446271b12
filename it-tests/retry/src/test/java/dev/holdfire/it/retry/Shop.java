package dev.holdfire.it.retry;

import static dev.holdfire.it.harness.Fork.unique;

import dev.holdfire.Incidental;
import dev.holdfire.Invocation;
import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import dev.holdfire.it.harness.FarSide;
import java.util.function.Supplier;

/** Tools of each kind, and the services behind them. */
public final class Shop {
  public final FarSide orders = new FarSide();
  public final FarSide stock = new FarSide();
  public final FarSide payments = new FarSide();

  /** An argument that no other shop uses. */
  public final String item = unique();

  @Mutating
  public String order(String item) {
    return orders.send(item);
  }

  /** A write with new arguments each time: the ledger lets it through, so only a stop helps. */
  public String orderAnew() {
    return order(unique());
  }

  @Mutating
  public String write(String item, @Incidental Supplier<String> body) {
    return body.get();
  }

  /** A write that reaches the far side, which turns it down. */
  @Mutating
  public String reject(String item, @Incidental RuntimeException reason) {
    orders.send(item);
    throw reason;
  }

  @Mutating(matchArguments = false)
  public String append() {
    return orders.send("entry");
  }

  /** Sends its key. */
  @Mutating(idempotent = true)
  public String pay(String item) {
    return payments.send(Invocation.current().key());
  }

  @ReadOnly
  public String lookUp(String item) {
    return stock.send(item);
  }

  @ReadOnly
  public String read(String item, @Incidental Supplier<String> body) {
    return body.get();
  }

  /** A step that is no tool, and fails after the steps whose results it is given. */
  public static String failLater(Object... earlierResults) {
    throw new IllegalStateException("a later step failed");
  }
}
