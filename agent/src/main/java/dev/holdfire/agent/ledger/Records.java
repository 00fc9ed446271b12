package dev.holdfire.agent.ledger;

import dev.holdfire.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A ledger as an operator reads it, in plain values that hold none of the application's objects.
 * Nothing here changes the ledger: a verdict goes through {@link Ledger#end}.
 */
public interface Records {
  /** The calls that match, oldest first. */
  List<Call> list(Filter filter);

  /** Null if the ledger no longer has that invocation. */
  @Nullable Call find(UUID id);

  /** The verdicts on an invocation, oldest first. They outlast the record that they settled. */
  List<Resolution> resolutions(UUID id);

  enum State {
    RUNNING,
    UNKNOWN,
    PARTIAL,
    APPLIED,
    NOT_APPLIED;

    public static final Set<State> IN_DOUBT = Set.of(RUNNING, UNKNOWN, PARTIAL);
  }

  /**
   * The last attempt of an invocation.
   *
   * @param crashed whether its process lost its lease while it ran
   * @param age since it began, by the store's clock
   * @param expiresAt null while it runs, and if it is held until it is resolved
   */
  record Call(
      String id,
      String tool,
      State state,
      boolean crashed,
      long attempts,
      Duration age,
      Instant startedAt,
      @Nullable Instant endedAt,
      @Nullable Instant expiresAt,
      String host,
      long pid,
      @Nullable String errorClass,
      @Nullable String traceId,
      Map<String, Outcome> items,
      List<UUID> nested,
      @Nullable String arguments,
      boolean hasResult) {}

  /** A verdict, given when the invocation had had so many attempts. */
  record Resolution(
      String tool,
      long attempts,
      Outcome outcome,
      Instant at,
      String by,
      String host,
      @Nullable String reason) {}

  /** Null asks for any. */
  record Filter(
      Set<State> states,
      @Nullable String tool,
      @Nullable String host,
      @Nullable Duration olderThan,
      @Nullable Duration newerThan,
      long limit) {}
}
