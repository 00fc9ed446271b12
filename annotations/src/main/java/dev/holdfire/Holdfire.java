package dev.holdfire;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the code around a tool can tell and ask the agent. Without the agent it does nothing. */
public final class Holdfire {
  private Holdfire() {}

  /** Whether the agent is attached and its mode is not {@code off}. An attach can make it true. */
  public static boolean isActive() {
    return AgentLink.isPresent();
  }

  /**
   * Puts calls in a tenant's own scope until the result is closed. No call blocks, or answers, a
   * call of another scope. The innermost scope wins, and it follows tasks submitted inside it.
   *
   * @throws IllegalArgumentException if {@code tenant} is blank, which would mix tenants
   */
  public static Scope scope(String tenant) {
    return open("scope", "tenant", tenant);
  }

  /**
   * Opens one run of a request, so that a turn or subtask can be run again whole. In a later or
   * overlapping run with the same id, the n-th identical write meets the n-th of the earlier runs:
   * it gets that result, or is refused if that write is running or in doubt. Within one run a
   * repeat after a success is the next call, and runs. Requests nest, and are kept for 24 hours.
   *
   * @throws IllegalArgumentException if {@code id} is blank, which would mix requests
   */
  public static Scope request(String id) {
    return open("request", "request id", id);
  }

  /**
   * Lists the writes behind an error: one that a tool threw, a refusal, or the error that ended a
   * retry. Causes are searched too, so a wrapped error works.
   *
   * @return at most 1,000 writes, in the order in which they began; empty if there are none
   */
  public static List<WriteReport> explain(@Nullable Throwable error) {
    List<WriteReport> reports = new ArrayList<>();
    if (error != null && AgentLink.call("explain", error) instanceof Object[][] rows) {
      for (Object[] row : rows) {
        reports.add(toReport(row));
      }
    }
    return Collections.unmodifiableList(reports);
  }

  /**
   * Settles a write that ended in doubt, and those in doubt nested inside it. After {@code
   * NOT_APPLIED} a repeat runs as the next attempt. After {@code APPLIED} it is a repeat after
   * success with no stored result: refused where it would have been replayed, a new call otherwise.
   *
   * @return false if nothing changed: the id is unknown or expired, or the write is still running
   *     or already settled
   * @throws IllegalArgumentException if {@code outcome} is itself in doubt
   * @throws LedgerUnavailableException if a SQL ledger cannot be reached
   */
  public static boolean resolve(String id, Outcome outcome) {
    Objects.requireNonNull(id, "id");
    if (outcome.isInDoubt()) {
      throw new IllegalArgumentException(
          "Resolve a write as APPLIED or NOT_APPLIED; " + outcome + " would leave it in doubt.");
    }
    Object answer = AgentLink.call("resolve", id, outcome.name());
    if (answer instanceof String reason) {
      throw new LedgerUnavailableException(
          "Invocation " + id + " may not have been resolved: " + reason + ". Try again later.",
          id,
          null);
    }
    return Boolean.TRUE.equals(answer);
  }

  /**
   * Forgets every hold, stored result and failure count in this JVM, so that one test's calls do
   * not meet the next test's. Call it between tests, and never in production: a write that was in
   * doubt runs again afterwards. Metrics go on counting.
   *
   * @throws IllegalStateException if the ledger is a SQL ledger, which is left as it is
   */
  public static void resetForTests() {
    if (Boolean.FALSE.equals(AgentLink.call("reset"))) {
      throw new IllegalStateException(
          "Holdfire.resetForTests() does not empty a SQL ledger, which may hold real calls."
              + " Run the tests with holdfire.ledger=memory.");
    }
  }

  private static Scope open(String operation, String what, String value) {
    if (Objects.requireNonNull(value, what).isBlank()) {
      throw new IllegalArgumentException("The " + what + " is blank.");
    }
    return AgentLink.call(operation, value) instanceof Runnable close ? close::run : () -> {};
  }

  private static WriteReport toReport(Object[] row) {
    Map<String, Outcome> items = new LinkedHashMap<>();
    ((Map<?, ?>) row[4])
        .forEach((id, outcome) -> items.put((String) id, Outcome.valueOf((String) outcome)));
    return new WriteReport(
        (String) row[0],
        (String) row[1],
        Collections.unmodifiableList(Arrays.asList((Object[]) row[2])),
        Outcome.valueOf((String) row[3]),
        Collections.unmodifiableMap(items),
        (String) row[5]);
  }

  /** An open scope or request, for try-with-resources on the thread that opened it. */
  public interface Scope extends AutoCloseable {
    /** Ends it for this thread. Closing twice is harmless. */
    @Override
    void close();
  }
}
