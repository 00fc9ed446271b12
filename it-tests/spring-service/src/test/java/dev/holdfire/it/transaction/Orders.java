package dev.holdfire.it.transaction;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import java.util.concurrent.atomic.AtomicInteger;

/** Tools that insert a row, give its id, and do one more thing before they return. */
final class Orders {
  static final Runnable NOTHING = () -> {};

  final AtomicInteger runs = new AtomicInteger();

  @Mutating(transactional = true)
  int append(String name, @Incidental Runnable then) {
    return insert(name, then);
  }

  @Mutating(transactional = true)
  int place(@IdempotencyKey String name, @Incidental Runnable then) {
    return insert(name, then);
  }

  /** Has a second effect, which no rollback undoes. */
  @Mutating
  int placeAndNotify(@IdempotencyKey String name, @Incidental Runnable then) {
    Database.notifyApart();
    return insert(name, then);
  }

  @Mutating
  int appendAndNotify(String name) {
    Database.notifyApart();
    return insert(name, NOTHING);
  }

  /** Does not say that the row is its only effect. */
  @Mutating
  int placeUndeclared(@IdempotencyKey String name, @Incidental Runnable then) {
    return insert(name, then);
  }

  private int insert(String name, Runnable then) {
    runs.incrementAndGet();
    int id = Database.insert(name);
    then.run();
    return id;
  }
}
