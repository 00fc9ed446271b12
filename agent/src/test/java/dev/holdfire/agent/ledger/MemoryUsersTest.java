package dev.holdfire.agent.ledger;

class MemoryUsersTest extends UsersConformance {
  private final Ledger ledger = new MemoryLedger(10_000_000, clock);

  @Override
  protected Ledger ledger() {
    return ledger;
  }
}
