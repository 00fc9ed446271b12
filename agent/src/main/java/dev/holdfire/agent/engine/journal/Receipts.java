package dev.holdfire.agent.engine.journal;

import dev.holdfire.agent.engine.frame.RequestRun;
import dev.holdfire.agent.engine.model.CallIdentity;
import dev.holdfire.agent.engine.policy.Users;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Finds what requests remember. An unkeyed success leaves a receipt under its request and ordinal,
 * which the same call of a later run finds. A call that is running or in doubt needs none, because
 * its own entry refuses every repeat.
 */
public final class Receipts {
  private final Ledger ledger;

  public Receipts(Journal journal) {
    this.ledger = journal.view();
  }

  /**
   * The places of an unkeyed call, innermost run first.
   *
   * @param scopedTool what tells this tool in this scope from all others
   * @param enclosingWrite the recorded write around it
   * @param isSetAside whether another user's identical call has the shared entry
   */
  public List<Place> find(
      CallIdentity call,
      List<String> scopedTool,
      List<RequestRun> runs,
      @Nullable UUID enclosingWrite,
      boolean isSetAside) {
    // A replayed write skips the writes inside it, which must not shift the numbers of others.
    Digest counter = Digest.of(call.digest(), enclosingWrite);
    List<Place> places = new ArrayList<>();
    for (RequestRun run : runs) {
      long request = Digest.of(scopedTool, run.request()).first();
      Place place = at(call, run, request, counter, run.nextOrdinal(counter), isSetAside);
      while (isOfThisRun(place)) {
        place = at(call, run, request, counter, place.ordinal() + 1, isSetAside);
      }
      places.add(run.isFirst() ? place.withoutReceipt() : place);
    }
    return places;
  }

  /** Whether another run has left a receipt since the places were found. */
  public boolean appeared(List<Place> places) {
    return !places.isEmpty()
        && places.stream()
            .anyMatch(place -> !place.run().isFirst() && ledger.get(place.slot().key()) != null);
  }

  /** Whether an earlier run may have left a receipt at one of these places, which is lost. */
  public boolean mayBeForgotten(CallIdentity call, List<Place> places) {
    return !places.isEmpty()
        && places.stream()
            .anyMatch(
                place ->
                    !place.run().isFirst()
                        && ledger.hasForgottenReceipts(place.slot(), call.user()));
  }

  private static boolean isOfThisRun(Place place) {
    Entry receipt = place.receipt();
    return receipt != null && receipt.origin().slots().get(0).run() == place.run().serial();
  }

  /** Two users may give their requests one name, and then the second gets receipts of its own. */
  private Place at(
      CallIdentity call,
      RequestRun run,
      long request,
      Digest counter,
      int ordinal,
      boolean isSetAside) {
    Digest key = Digest.of(counter, run.request(), ordinal);
    Entry receipt = ledger.get(key);
    if (call.user() != Origin.NO_USER && (receipt == null || !Users.meets(call, receipt))) {
      Digest ownKey = Digest.of(key, call.user());
      Entry own = ledger.get(ownKey);
      if (own != null || receipt != null || isSetAside) {
        key = ownKey;
        receipt = own;
      }
    }
    return new Place(
        run, counter, ordinal, new Origin.Slot(key, run.serial(), run.keep(), request), receipt);
  }
}
