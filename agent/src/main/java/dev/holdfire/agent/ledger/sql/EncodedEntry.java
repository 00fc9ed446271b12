package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Origin;
import dev.holdfire.agent.ledger.Particulars;
import org.jspecify.annotations.Nullable;

/**
 * An entry with its lists as JSON, each null if it is empty. It is made before the store is locked,
 * since loading the JSON library takes a busy machine seconds, and every process would wait.
 * Receipts are encoded under the lock, after the slots of their entry have loaded the library.
 */
record EncodedEntry(
    Entry entry,
    @Nullable String slots,
    @Nullable String shown,
    @Nullable String enclosing,
    @Nullable String items,
    @Nullable String nested) {

  static EncodedEntry of(Entry entry) {
    Origin origin = entry.origin();
    Particulars whose = origin.particulars();
    Ending ending = entry.ending();
    return new EncodedEntry(
        entry,
        origin.slots().isEmpty() ? null : JsonColumns.ofSlots(origin.slots()),
        whose.shown().isEmpty() ? null : JsonColumns.ofShown(whose.shown()),
        whose.enclosing().isEmpty() ? null : JsonColumns.ofIds(whose.enclosing()),
        ending == null || ending.items().isEmpty() ? null : JsonColumns.ofItems(ending.items()),
        ending == null || ending.nestedInDoubt().isEmpty()
            ? null
            : JsonColumns.ofIds(ending.nestedInDoubt()));
  }
}
