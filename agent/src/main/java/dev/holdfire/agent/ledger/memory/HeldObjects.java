package dev.holdfire.agent.ledger.memory;

import dev.holdfire.agent.heap.Budget;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.heap.SharedGraph;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The results, errors and arguments of the ledger's entries, in the bytes that are left of the
 * budget. The oldest of the tool that holds most go first. An entry knows its objects by a ticket,
 * so nothing of them remains in it once they are gone.
 */
final class HeldObjects {
  private static final int NOTHING = 0;
  private static final int NULL_RESULT = 1;
  private static final int FIRST_TICKET = 2;

  /** Shedding this much at once spares most calls the search for the tool that holds most. */
  private static final int SHED_AT_ONCE = 16_384;

  private final Budget budget;
  private final Map<String, Shelf> byTool = new HashMap<>();
  private final Map<SharedGraph, Sharing> shared = new HashMap<>();
  private long bytes;

  private static final class Sharing {
    int results;
    long bytes;
  }

  HeldObjects(Budget budget) {
    this.budget = budget;
  }

  /** Takes over the entry's objects, and returns a ticket of 24 bits. */
  int keep(Digest call, Entry entry) {
    Ending ending = entry.ending();
    if (ending == null || ending.heldBytes() == 0 || isReleased(ending)) {
      return ending != null && ending.result() == Held.NULL ? NULL_RESULT : NOTHING;
    }
    return shelve(entry.origin().tool(), new Shelf.Item(call.first(), ending));
  }

  /** The owner is the first word of the call's digest. */
  Held result(long owner, String tool, int ticket) {
    if (ticket < FIRST_TICKET) {
      return ticket == NULL_RESULT ? Held.NULL : Held.NOTHING;
    }
    synchronized (this) {
      Shelf shelf = byTool.get(tool);
      Shelf.Item item = shelf == null ? null : shelf.get(ticket - FIRST_TICKET, owner);
      return item == null ? Held.NOTHING : item.ending().result();
    }
  }

  void release(long owner, String tool, int ticket) {
    if (ticket >= FIRST_TICKET) {
      synchronized (this) {
        release(byTool.get(tool), owner, ticket);
      }
    }
  }

  synchronized void releaseResultsOf(Page page) {
    Shelf shelf = byTool.get(page.tool());
    for (int place = 0; shelf != null && place < page.size(); place++) {
      if (page.ticket(place) >= FIRST_TICKET) {
        release(shelf, page.key(place, 0), page.ticket(place));
      }
    }
  }

  void shedIfOverdrawn() {
    if (budget.left() < 0) {
      synchronized (this) {
        makeRoom(0);
      }
    }
  }

  private synchronized int shelve(String tool, Shelf.Item item) {
    List<SharedGraph> graphs = item.ending().result().shared();
    long whole = item.bytes();
    for (int i = 0; i < graphs.size(); i++) {
      whole += graphs.get(i).bytes();
    }
    if (whole > budget.left() + bytes) {
      // Shedding all the others would not make room for it.
      item.ending().release();
      return NOTHING;
    }
    share(graphs, 1);
    makeRoom(item.bytes());
    Shelf shelf = byTool.computeIfAbsent(tool, Shelf::new);
    if (shelf.isFull()) {
      discard(shelf, shelf.oldest());
    }
    long before = shelf.bytes();
    int number = shelf.add(item);
    charge(shelf.bytes() - before);
    return FIRST_TICKET + number;
  }

  private void makeRoom(long needed) {
    while (budget.left() < needed && !byTool.isEmpty()) {
      Shelf largest = Collections.max(byTool.values(), Comparator.comparingLong(Shelf::bytes));
      long until = largest.bytes() - Math.min(SHED_AT_ONCE, largest.bytes() / 64);
      do {
        discard(largest, largest.oldest());
      } while (largest.bytes() > until);
    }
  }

  private void release(@Nullable Shelf shelf, long owner, int ticket) {
    if (shelf != null && shelf.get(ticket - FIRST_TICKET, owner) != null) {
      discard(shelf, ticket - FIRST_TICKET);
    }
  }

  private void discard(Shelf shelf, int number) {
    long before = shelf.bytes();
    Ending ending = shelf.remove(number).ending();
    if (shelf.bytes() == 0) {
      byTool.remove(shelf.tool);
    }
    charge(shelf.bytes() - before);
    share(ending.result().shared(), -1);
    ending.release();
  }

  /** A graph is charged once, for as long as any result refers to it. */
  private void share(List<SharedGraph> graphs, int change) {
    for (int i = 0; i < graphs.size(); i++) {
      SharedGraph graph = graphs.get(i);
      Sharing sharing = shared.computeIfAbsent(graph, unused -> new Sharing());
      sharing.results += change;
      long now = sharing.results == 0 ? 0 : graph.bytes();
      charge(now - sharing.bytes);
      sharing.bytes = now;
      if (sharing.results == 0) {
        shared.remove(graph);
      }
    }
  }

  private void charge(long change) {
    bytes += change;
    budget.charge(change);
  }

  /** An entry that is put back after its objects were let go must not be charged for them. */
  private static boolean isReleased(Ending ending) {
    return ending.result().open() == null
        && ending.error().open() == null
        && ending.arguments().open() == null;
  }
}
