package dev.holdfire.agent.engine.model;

import dev.holdfire.agent.heap.WeakIdentityMap;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The writes behind each error, for as long as the application keeps the error. */
public final class Explanations {
  private final WeakIdentityMap<Throwable, List<WriteRecord>> byError = new WeakIdentityMap<>();
  private final WeakIdentityMap<WriteRecord, WriteRecord> revised = new WeakIdentityMap<>();
  private final WeakIdentityMap<Throwable, Refused> refusals = new WeakIdentityMap<>();

  /**
   * Why an exception of Holdfire's was thrown.
   *
   * @param keyFault what is wrong with the key of the request, if that is why
   */
  public record Refused(Decision decision, @Nullable String keyFault) {}

  public void refused(Throwable refusal, Refused why) {
    refusals.put(refusal, why);
  }

  public @Nullable Refused whyRefused(Throwable refusal) {
    return refusals.get(refusal);
  }

  /** A transaction has changed an outcome that errors may have been given already. */
  public void revise(WriteRecord earlier, WriteRecord now) {
    revised.put(earlier, now);
  }

  /** Replaces what an inner frame attached: an outer frame knows those writes too. */
  public void attach(@Nullable Throwable error, List<WriteRecord> writes) {
    if (error != null && !writes.isEmpty()) {
      byError.put(error, writes);
    }
  }

  public List<WriteRecord> of(Throwable error) {
    Map<UUID, WriteRecord> writes = new HashMap<>();
    for (Throwable link : Errors.chain(error)) {
      List<WriteRecord> attached = byError.get(link);
      if (attached != null) {
        attached.forEach(
            write ->
                writes.putIfAbsent(
                    write.id(), Objects.requireNonNullElse(revised.get(write), write)));
      }
    }
    return writes.values().stream()
        .sorted(Comparator.comparing(write -> !write.outcome().isInDoubt()))
        .limit(BoundedMap.LIMIT)
        .sorted(Comparator.comparing(WriteRecord::id, InvocationIds.OLDEST_FIRST))
        .toList();
  }
}
