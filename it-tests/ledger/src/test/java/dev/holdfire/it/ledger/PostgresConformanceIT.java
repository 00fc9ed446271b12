package dev.holdfire.it.ledger;

import dev.holdfire.it.harness.NeedsPostgres;

@NeedsPostgres
class PostgresConformanceIT extends Conformance {
  @Override
  String location() {
    return Shared.LOCATION;
  }

  /** A holder, so that only the build's JVM makes the store. */
  private static final class Shared {
    static final String LOCATION = Store.postgres().location();
  }
}
