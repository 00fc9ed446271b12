package dev.holdfire.agent.ledger.memory;

import dev.holdfire.Outcome;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Host;
import dev.holdfire.agent.ledger.Origin;
import dev.holdfire.agent.ledger.Records;
import dev.holdfire.agent.ledger.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The records of a ledger in memory: the calls that are running or in doubt, and the newest
 * verdicts. Settled calls are kept in too short a form to be shown.
 */
final class EntryRecords implements Records {
  private static final int MAX_VERDICTS = 100;

  private final Supplier<List<Entry>> unsettled;
  private final Clock clock;
  private final Deque<Resolved> resolved = new ArrayDeque<>();

  private record Resolved(UUID id, Resolution resolution) {}

  EntryRecords(Supplier<List<Entry>> unsettled, Clock clock) {
    this.unsettled = unsettled;
    this.clock = clock;
  }

  synchronized void resolved(Entry entry, Outcome outcome, Verdict verdict) {
    if (resolved.size() == MAX_VERDICTS) {
      resolved.removeFirst();
    }
    resolved.add(
        new Resolved(
            entry.id(),
            new Resolution(
                entry.origin().tool(),
                entry.attempts(),
                outcome,
                Clock.toInstant(clock.now()),
                verdict.by(),
                Host.NAME,
                verdict.reason())));
  }

  @Override
  public List<Call> list(Filter filter) {
    return calls()
        .filter(call -> matches(call, filter))
        .sorted(Comparator.comparing(Call::id))
        .limit(filter.limit())
        .toList();
  }

  @Override
  public @Nullable Call find(UUID id) {
    return calls().filter(call -> call.id().equals(id.toString())).findFirst().orElse(null);
  }

  @Override
  public synchronized List<Resolution> resolutions(UUID id) {
    return resolved.stream().filter(one -> one.id.equals(id)).map(Resolved::resolution).toList();
  }

  private Stream<Call> calls() {
    long now = clock.now();
    return unsettled.get().stream()
        .filter(entry -> now < entry.expiresAt())
        .map(entry -> describe(entry, Clock.toInstant(now)));
  }

  private static boolean matches(Call call, Filter filter) {
    return filter.states().contains(call.state())
        && (filter.tool() == null || filter.tool().equals(call.tool()))
        && (filter.host() == null || filter.host().equals(call.host()))
        && (filter.olderThan() == null || call.age().compareTo(filter.olderThan()) >= 0)
        && (filter.newerThan() == null || call.age().compareTo(filter.newerThan()) <= 0);
  }

  private static Call describe(Entry entry, Instant now) {
    Origin origin = entry.origin();
    Ending ending = entry.running() ? null : entry.ending();
    // An invocation's id is a version 7 UUID, which begins with the time of its first attempt.
    Instant startedAt = Instant.ofEpochMilli(entry.id().getMostSignificantBits() >>> 16);
    return new Call(
        entry.id().toString(),
        origin.tool(),
        ending == null ? State.RUNNING : State.valueOf(ending.outcome().name()),
        false,
        entry.attempts(),
        Duration.between(startedAt, now),
        startedAt,
        ending == null ? null : Clock.toInstant(ending.at()),
        entry.expiresAt() == Clock.NEVER ? null : Clock.toInstant(entry.expiresAt()),
        Host.NAME,
        Host.PID,
        ending == null ? null : ending.errorClass(),
        origin.firstSpan() == null ? null : origin.firstSpan().traceId(),
        ending == null ? Map.of() : ending.items(),
        ending == null ? List.of() : ending.nestedInDoubt(),
        origin.arguments(),
        false);
  }
}
