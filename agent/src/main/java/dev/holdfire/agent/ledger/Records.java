package dev.holdfire.agent.ledger;

import dev.holdfire.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A ledger as an operator reads it, in plain values that hold none of the application's objects.
 * Nothing here changes the ledger: a verdict goes through {@link Ledger#end}.
 */
public interface Records {
  /** Gives the calls that match one by one, oldest first, so that any number of them fit. */
  void list(Filter filter, Consumer<Call> each);

  /** Null if the ledger no longer has that invocation. */
  @Nullable Call find(UUID id);

  /** The verdicts on an invocation, oldest first. They may outlast its record. */
  List<Resolution> resolutions(UUID id);

  /** How many calls are {@link State#EXPIRED}. */
  long countExpired();

  enum State {
    RUNNING,
    UNKNOWN,
    PARTIAL,
    /** Its hold has ended while it was in doubt, and nobody has given a verdict. */
    EXPIRED,
    APPLIED,
    NOT_APPLIED;

    public static final Set<State> IN_DOUBT = Set.of(RUNNING, UNKNOWN, PARTIAL);

    public static State of(Outcome outcome) {
      return valueOf(outcome.name());
    }

    public boolean isSettled() {
      return this == APPLIED || this == NOT_APPLIED;
    }
  }

  /**
   * The last attempt of an invocation. One that has a verdict keeps what was known of its doubt.
   *
   * @param age since it began, by the store's clock
   * @param expiresAt null while it runs, and if it is held until it is resolved
   * @param nested the writes in doubt inside it. A list leaves out those of a crashed call
   * @param changedOptions what a deploy has changed since, so that a repeat may not meet it
   */
  record Call(
      String id,
      String tool,
      State state,
      @Nullable Reason reason,
      long attempts,
      Duration age,
      Instant startedAt,
      @Nullable Instant endedAt,
      @Nullable Instant expiresAt,
      String host,
      long pid,
      @Nullable String errorClass,
      @Nullable String lostRequest,
      @Nullable String traceId,
      Particulars particulars,
      Map<String, Outcome> items,
      List<UUID> nested,
      @Nullable String arguments,
      boolean hasResult,
      List<String> changedOptions) {

    /** Whether its process exited, or lost its lease, while it ran. */
    public boolean crashed() {
      return reason == Reason.CRASHED;
    }

    /** Whether its hold has yet to end, by the store's clock. */
    public boolean endsLater() {
      return expiresAt != null && expiresAt.isAfter(startedAt.plus(age));
    }

    /** This doubt, with what its call's entry says since the verdict. */
    public Call settledAs(Call now) {
      return new Call(
          id,
          tool,
          now.state,
          reason,
          now.attempts,
          age,
          startedAt,
          endedAt,
          now.expiresAt,
          host,
          pid,
          errorClass,
          lostRequest,
          traceId,
          particulars,
          items,
          nested,
          arguments,
          now.hasResult,
          List.of());
    }

    public Call around(List<UUID> inside) {
      return new Call(
          id,
          tool,
          state,
          reason,
          attempts,
          age,
          startedAt,
          endedAt,
          expiresAt,
          host,
          pid,
          errorClass,
          lostRequest,
          traceId,
          particulars,
          items,
          inside,
          arguments,
          hasResult,
          changedOptions);
    }
  }

  /** A verdict, given when the invocation had had so many attempts. */
  record Resolution(
      String tool,
      long attempts,
      Outcome outcome,
      Instant at,
      String by,
      String host,
      @Nullable String reason) {}

  /** What a filter can ask to be exactly some text. */
  enum Field {
    TOOL,
    HOST,
    SCOPE,
    USER,
    TRACE
  }

  /** Null asks for any age. */
  record Filter(
      Set<State> states,
      Map<Field, String> fields,
      @Nullable Duration olderThan,
      @Nullable Duration newerThan,
      long limit) {}
}
