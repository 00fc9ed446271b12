package dev.holdfire.it.ledger;

class SqliteConformanceIT extends Conformance {
  @Override
  String location() {
    return Shared.LOCATION;
  }

  /** A holder, so that only the build's JVM makes the store. */
  private static final class Shared {
    static final String LOCATION = Store.sqlite().location();
  }
}
