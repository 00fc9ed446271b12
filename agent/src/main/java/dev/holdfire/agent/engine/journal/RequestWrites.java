package dev.holdfire.agent.engine.journal;

import dev.holdfire.agent.engine.frame.RequestRun;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.BoundedMap;
import dev.holdfire.agent.engine.model.CallIdentity;
import dev.holdfire.agent.engine.model.InvocationIds;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.Origin;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The writes that all runs of a request have made with one tool, as one run knows them.
 *
 * <p>A ledger finds entries only by key, so each write takes the next numbered position. A position
 * is one more slot of its call: a success leaves a receipt there, whether its run, a transaction or
 * a verdict decides it. Until then a marker there points to the call.
 */
public final class RequestWrites {
  private final Journal journal;
  private final Ledger ledger;
  private final RequestRun run;
  private final Digest name;
  private final long request;

  /** It is held during I/O, where a monitor would pin a virtual thread. */
  private final Lock lock = new ReentrantLock();

  private final Set<UUID> met = new HashSet<>();
  private final Map<Integer, Made> ofOtherRuns = new TreeMap<>();
  private final Map<Long, Integer> markedFor = new HashMap<>();
  private int known;

  /**
   * A call that another run has made.
   *
   * @param key of its position
   * @param doubt its own entry, while it is running or in doubt
   * @param run known only for a success that its own run has reported
   */
  public record Made(UUID id, Digest key, @Nullable Entry doubt, long run, long user) {
    public boolean isInDoubt() {
      return doubt != null;
    }
  }

  /** Where a write will leave its receipt, and the marker that is there now. */
  public record Position(int number, Origin.Slot slot, @Nullable Entry marker) {}

  RequestWrites(Journal journal, RequestRun run, Digest name, long request) {
    this.journal = journal;
    this.ledger = journal.view();
    this.run = run;
    this.name = name;
    this.request = request;
  }

  /** This run has repeated that invocation. */
  public void meet(UUID invocation) {
    locked(() -> met.size() <= BoundedMap.LIMIT && met.add(invocation));
  }

  /**
   * The calls of other runs that are applied or in doubt, and that this run has not repeated. There
   * are none for a call that was tried before, and so is no rewording.
   */
  public List<Made> unmatchedBy(CallIdentity call) {
    return locked(
        () -> {
          if (met.size() > BoundedMap.LIMIT) {
            return List.of();
          }
          ofOtherRuns.values().removeIf(made -> met.contains(made.id));
          List.copyOf(ofOtherRuns.keySet()).stream()
              .filter(number -> Objects.requireNonNull(ofOtherRuns.get(number)).isInDoubt())
              .forEach(this::read);
          while (known < BoundedMap.LIMIT && read(known + 1)) {
            known++;
          }
          return markedFor.containsKey(fingerprint(call)) && wasOnlyTried(call)
              ? List.of()
              : List.copyOf(ofOtherRuns.values());
        });
  }

  /** The position of the call's earlier try, else the next one. Null past the limit. */
  public @Nullable Position positionFor(CallIdentity call, Origin.Slot.Keeps keeps) {
    return locked(
            () -> {
              Integer tried = markedFor.get(fingerprint(call));
              Entry there = tried == null ? null : ledger.get(keyAt(tried));
              if (tried != null && (there == null || isMarkerOf(there, call))) {
                return Optional.of(position(tried, keeps, there));
              }
              if (known == BoundedMap.LIMIT) {
                return Optional.<Position>empty();
              }
              markedFor.put(fingerprint(call), ++known);
              return Optional.of(position(known, keeps, null));
            })
        .orElse(null);
  }

  /** Points the position to a call that holds its claim. False if another run has taken it. */
  public boolean mark(Position at, CallIdentity call, Attempt attempt, long user, long now) {
    Origin.Slot slot = new Origin.Slot(at.slot.key(), fingerprint(call), run.keep());
    Entry marker = Notes.of(inverted(attempt.id()), attempt.tool().name(), slot, user, now);
    if (journal.replaceNote(slot.key(), at.marker, marker)) {
      return true;
    }
    locked(
        () -> {
          markedFor.remove(fingerprint(call));
          return read(at.number);
        });
    return false;
  }

  /** Its entry or its receipt. Null if that has gone, and then the call counts no more. */
  public @Nullable Entry entryOf(Made made) {
    Entry entry = made.doubt != null ? made.doubt : ledger.get(made.key);
    if (entry != null && entry.id().equals(made.id)) {
      return entry;
    }
    locked(() -> ofOtherRuns.values().remove(made));
    return null;
  }

  /** Takes in what is at a position. False if nothing is. */
  private boolean read(int number) {
    ofOtherRuns.remove(number);
    Digest key = keyAt(number);
    Entry there = ledger.get(key);
    if (there != null && isMarker(there)) {
      markedFor.put(Notes.numberOf(there), number);
      UUID id = inverted(there.id());
      Digest call = ledger.findUnsettled(id);
      Entry doubt = call == null ? null : ledger.get(call);
      if (doubt != null && doubt.id().equals(id) && doubt.outcome().isInDoubt()) {
        keepUnlessMet(number, new Made(id, key, doubt, Origin.Slot.NO_RUN, there.origin().user()));
        return true;
      }
      // The call may have succeeded since its marker was read.
      there = ledger.get(key);
    }
    if (there != null && !isMarker(there) && Notes.numberOf(there) != run.serial()) {
      keepUnlessMet(
          number, new Made(there.id(), key, null, Notes.numberOf(there), there.origin().user()));
    }
    return there != null;
  }

  private void keepUnlessMet(int number, Made made) {
    if (!met.contains(made.id)) {
      ofOtherRuns.put(number, made);
    }
  }

  private boolean wasOnlyTried(CallIdentity call) {
    Entry there = ledger.get(keyAt(Objects.requireNonNull(markedFor.get(fingerprint(call)))));
    return there != null && isMarkerOf(there, call);
  }

  private Position position(int number, Origin.Slot.Keeps keeps, @Nullable Entry marker) {
    return new Position(
        number, new Origin.Slot(keyAt(number), run.serial(), run.keep(), request, keeps), marker);
  }

  private Digest keyAt(int number) {
    return Digest.of(name, number);
  }

  private <T> T locked(Supplier<T> work) {
    lock.lock();
    try {
      return work.get();
    } finally {
      lock.unlock();
    }
  }

  /** What replaces the receipt of a write that was undone, so that the numbers have no gap. */
  static Entry vacated(Entry receipt, long now) {
    Origin origin = receipt.origin();
    return Notes.of(
        inverted(receipt.id()), origin.tool(), origin.slots().get(0), origin.user(), now);
  }

  private static long fingerprint(CallIdentity call) {
    return call.usersOwn().first();
  }

  private static boolean isMarkerOf(Entry entry, CallIdentity call) {
    return isMarker(entry) && Notes.numberOf(entry) == fingerprint(call);
  }

  private static boolean isMarker(Entry entry) {
    return entry.id().version() != InvocationIds.VERSION;
  }

  /** A marker has its call's id inverted, or a search for that id would take it for a success. */
  private static UUID inverted(UUID id) {
    return new UUID(~id.getMostSignificantBits(), ~id.getLeastSignificantBits());
  }
}
