package dev.holdfire;

import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The attempt that a tool is running. It may be handed to another thread, and used there until the
 * tool returns or its returned future completes; later reports are ignored.
 */
public final class Invocation {
  private static final Duration DEFAULT_BUDGET = Duration.ofSeconds(30);

  private final @Nullable Object attempt;
  private final String id;

  private Invocation(@Nullable Object attempt) {
    this.attempt = attempt;
    this.id =
        attempt == null ? UUID.randomUUID().toString() : (String) AgentLink.ask("id", attempt);
  }

  /**
   * The innermost tool call of this thread, or of the code that submitted this task.
   *
   * <p>Never null. Outside a tool, or without the agent, it is an inert first attempt with a fresh
   * id and 30 seconds remaining. Its {@link #key()} is then that id, not the caller's key.
   */
  public static Invocation current() {
    return new Invocation(AgentLink.call("current"));
  }

  /** A time-ordered UUID, the same on every attempt of this call. */
  public String id() {
    return id;
  }

  /** This attempt's number, from 1. Refused and replayed attempts are numbered too. */
  public int attempt() {
    return attempt == null ? 1 : (Integer) AgentLink.ask("attempt", attempt);
  }

  /** The caller's {@link IdempotencyKey}, else the {@link #id()}. Send it to the far side. */
  public String key() {
    return attempt == null ? id : (String) AgentLink.ask("key", attempt);
  }

  /** What is left of the time budget, counted from the first attempt. Never negative. */
  public Duration remaining() {
    return attempt == null ? DEFAULT_BUDGET : (Duration) AgentLink.ask("remaining", attempt);
  }

  /**
   * Sets this attempt's outcome, whatever the tool then returns or throws. It is for a tool that
   * returns an error envelope. The last report wins. In a read, anything but {@code APPLIED} counts
   * as a failed attempt.
   */
  public void report(Outcome outcome) {
    Objects.requireNonNull(outcome, "outcome");
    if (attempt != null) {
      AgentLink.call("report", attempt, outcome.name());
    }
  }

  /**
   * Records the status of one record of a batch; a later status for the same id replaces it.
   * Refusals and {@link Holdfire#explain} list the first 1,000 ids, so use ids that may be shown.
   *
   * <p>An item that was applied or is in doubt turns a {@link NotAppliedException} into {@code
   * PARTIAL}. A return is still {@code APPLIED}: {@link #report} says otherwise.
   */
  public void item(String id, Outcome outcome) {
    Objects.requireNonNull(id, "id");
    Objects.requireNonNull(outcome, "outcome");
    if (attempt != null) {
      AgentLink.call("item", attempt, id, outcome.name());
    }
  }

  @Override
  public String toString() {
    return "Invocation[id=" + id + ", attempt=" + attempt() + "]";
  }
}
