package dev.holdfire.agent.boot;

import dev.holdfire.agent.config.LedgerLocation.Store;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.Engine;
import dev.holdfire.agent.heap.Budget;
import dev.holdfire.agent.heap.Janitor;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.stores.Ledgers;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.operator.LedgerOperator;
import dev.holdfire.agent.operator.MailboxWatch;
import dev.holdfire.agent.telemetry.Reporting;

/** Starts the one engine of a JVM, with its ledger and telemetry, for the agent or the gateway. */
public final class Engines {
  private Engines() {}

  public static Engine start(Settings settings) {
    Clock clock = Clock.monotonic();
    Budget budget = new Budget(memoryOf(settings));
    Ledger ledger = Ledgers.of(settings, budget, clock);
    Engine engine =
        new Engine(settings, clock, ledger, budget, Reporting.install(settings, ledger));
    Janitor.everySecond(engine::tidy);
    Janitor.everySecond(new MailboxWatch(() -> new LedgerOperator(ledger, engine.verdicts())));
    if (settings.ledger().store() != Store.MEMORY) {
      OrderlyExit.install(engine::leave);
    }
    return engine;
  }

  /** One settings file may serve JVMs of different sizes, so too large a budget is no error. */
  private static long memoryOf(Settings settings) {
    long half = Runtime.getRuntime().maxMemory() / 2;
    if (settings.memory() > half) {
      Log.warnOnce(
          "holdfire.memory is more than half of the heap, so Holdfire keeps at most %d MB. Raise -Xmx to give it more."
              .formatted(half / 1_000_000));
    }
    return Math.min(settings.memory(), half);
  }
}
