package dev.holdfire.agent.ledger.memory;

import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Host;
import dev.holdfire.agent.ledger.Origin;
import dev.holdfire.agent.ledger.Records;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The records of a ledger in memory: the calls that are running or in doubt, and its {@link
 * History}. Other calls are kept in too short a form to be shown.
 */
final class EntryRecords implements Records {
  private final MemoryLedger ledger;
  private final History history;
  private final Clock clock;

  /** A record that is not described yet, which takes far less room. */
  private record Found(Entry entry, State state) {}

  EntryRecords(MemoryLedger ledger, History history, Clock clock) {
    this.ledger = ledger;
    this.history = history;
    this.clock = clock;
  }

  @Override
  public void list(Filter filter, Consumer<Call> each) {
    ledger.prune();
    // The entries are read first, so that one which moves to the history meanwhile is not missed.
    Map<UUID, Found> byId = new HashMap<>();
    ledger.unsettled().forEach(entry -> byId.put(entry.id(), new Found(entry, stateOf(entry))));
    for (History.Past past : history.all()) {
      Entry now = entryOf(past);
      State state = now == null ? past.state() : stateOf(now);
      byId.putIfAbsent(past.doubt().id(), new Found(past.doubt(), state));
    }
    List<Found> all = new ArrayList<>(byId.values());
    all.removeIf(found -> !filter.states().contains(found.state));
    all.sort(Comparator.comparing(found -> found.entry.id()));
    all.stream()
        .map(found -> describe(found.entry, found.state))
        .filter(call -> matches(call, filter))
        .limit(filter.limit())
        .forEach(each);
  }

  @Override
  public @Nullable Call find(UUID id) {
    History.Past past = history.find(id);
    if (past == null) {
      Entry held = ledger.unsettled(id);
      if (held != null) {
        return describe(held, stateOf(held));
      }
      // Its hold may have ended just now.
      past = history.find(id);
    }
    if (past == null) {
      return null;
    }
    Call doubt = describe(past.doubt(), past.state());
    Entry now = entryOf(past);
    if (now == null) {
      return doubt;
    }
    Call latest = describe(now, stateOf(now));
    return latest.state().isSettled() ? doubt.settledAs(latest) : latest;
  }

  @Override
  public List<Resolution> resolutions(UUID id) {
    return history.verdictsOn(id);
  }

  @Override
  public long countExpired() {
    ledger.prune();
    return history.all().stream().filter(past -> past.state() == State.EXPIRED).count();
  }

  /** The entry that the invocation still has, which a later attempt may have changed. */
  private @Nullable Entry entryOf(History.Past past) {
    Entry now = past.call() == null ? null : ledger.get(past.call());
    return now != null && now.id().equals(past.doubt().id()) ? now : null;
  }

  private static State stateOf(Entry entry) {
    return entry.running() ? State.RUNNING : State.of(entry.outcome());
  }

  private static boolean matches(Call call, Filter filter) {
    return filter.fields().entrySet().stream()
            .allMatch(wanted -> wanted.getValue().equals(valueOf(wanted.getKey(), call)))
        && (filter.olderThan() == null || call.age().compareTo(filter.olderThan()) >= 0)
        && (filter.newerThan() == null || call.age().compareTo(filter.newerThan()) <= 0);
  }

  private static @Nullable String valueOf(Field field, Call call) {
    return switch (field) {
      case TOOL -> call.tool();
      case HOST -> call.host();
      case SCOPE -> call.particulars().scope();
      case USER -> call.particulars().user();
      case TRACE -> call.traceId();
    };
  }

  private Call describe(Entry entry, State state) {
    Origin origin = entry.origin();
    Ending ending = entry.running() ? null : entry.ending();
    // An invocation's id is a version 7 UUID, which begins with the time of its first attempt.
    Instant startedAt = Instant.ofEpochMilli(entry.id().getMostSignificantBits() >>> 16);
    return new Call(
        entry.id().toString(),
        origin.tool(),
        state,
        ending == null ? null : ending.reason(),
        entry.attempts(),
        Duration.between(startedAt, Clock.toInstant(clock.now())),
        startedAt,
        ending == null ? null : toTheMillisecond(ending.at()),
        entry.expiresAt() == Clock.NEVER ? null : toTheMillisecond(entry.expiresAt()),
        Host.NAME,
        Host.PID,
        ending == null ? null : ending.errorClass(),
        ending == null ? null : ending.lostRequest(),
        origin.firstSpan() == null ? origin.particulars().traceId() : origin.firstSpan().traceId(),
        origin.particulars(),
        ending == null ? Map.of() : ending.items(),
        ending == null ? List.of() : ending.nestedInDoubt(),
        origin.arguments(),
        false,
        List.of());
  }

  private static Instant toTheMillisecond(long time) {
    return Clock.toInstant(time).truncatedTo(ChronoUnit.MILLIS);
  }
}
