package dev.holdfire.it.reactive;

import dev.holdfire.Invocation;
import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.Fork;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/** Blocking tools in front of a far side. Each desk's calls differ from those of every other. */
final class Desk {
  final FarSide farSide = new FarSide();
  final List<String> keys = new CopyOnWriteArrayList<>();
  private final String subject = Fork.unique();

  static Desk losing(int answers) {
    Desk desk = new Desk();
    desk.farSide.losingAnswers(answers);
    return desk;
  }

  static Desk down() {
    return losing(Integer.MAX_VALUE);
  }

  int count() {
    return farSide.count();
  }

  String write() {
    return write(subject);
  }

  String read() {
    return read(subject);
  }

  String upsert() {
    return upsert(subject);
  }

  String reject(RuntimeException reason) {
    return reject(subject, () -> reason);
  }

  @Mutating
  String write(String what) {
    return farSide.send(what);
  }

  @ReadOnly
  String read(String what) {
    return farSide.send(what);
  }

  @Mutating(idempotent = true)
  String upsert(String what) {
    keys.add(Invocation.current().key());
    return farSide.send(what);
  }

  @Mutating
  String reject(String what, @dev.holdfire.Incidental Supplier<RuntimeException> reason) {
    farSide.send(what);
    throw reason.get();
  }
}
