package dev.holdfire.agent.engine;

import dev.holdfire.Outcome;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.log.Log;
import java.util.List;
import java.util.UUID;

/** What the ledger knows of one success, so that it can be forgotten when the write is undone. */
record Undo(UUID id, Digest call, List<Receipts.Place> places) {
  static Undo of(Call call) {
    return new Undo(call.id(), call.identity().digest(), call.places);
  }

  void forgetIn(Ledger ledger) {
    try {
      forget(ledger, call);
      for (Receipts.Place place : places) {
        forget(ledger, place.slot().key());
        place.run().countAgain(place.counter());
      }
    } catch (LedgerException fault) {
      Log.fault("Invocation " + id + " was compensated, but may still be replayed", fault);
    }
  }

  private void forget(Ledger ledger, Digest key) {
    Entry entry;
    do {
      entry = ledger.get(key);
    } while (entry != null
        && entry.id().equals(id)
        && entry.outcome() == Outcome.APPLIED
        && !ledger.replace(key, entry, null));
  }
}
