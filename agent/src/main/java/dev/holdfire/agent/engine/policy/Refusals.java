package dev.holdfire.agent.engine.policy;

import dev.holdfire.HoldfireException;
import dev.holdfire.KeyReuseException;
import dev.holdfire.LedgerUnavailableException;
import dev.holdfire.Outcome;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.RetryLimitException;
import dev.holdfire.agent.engine.frame.FailureCount;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.LostWrite;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.ledger.Reason;
import dev.holdfire.agent.log.Log;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Words a refusal for a model or a person. It quotes no argument and no earlier error's text, and
 * while the earlier call is in doubt it says so and invites no other attempt.
 */
public final class Refusals {
  private static final int MAX_QUOTE_LENGTH = 1_500;
  private static final String CHECK = " Check whether it took effect, or ask a person to check.";

  private final Facts facts;
  private final Tool tool;

  /**
   * What is known of a refused attempt.
   *
   * @param earlier the entry of the identical call, as far as it was read
   * @param isOwn whether the caller may see that entry's error and items
   * @param endsTurn whether the model has asked for it once too often
   * @param fault what kept a write from being recorded
   */
  public record Facts(
      Attempt attempt,
      @Nullable Entry earlier,
      boolean isOwn,
      Halts.@Nullable Halt halt,
      Mismatches.@Nullable Mismatch mismatch,
      boolean endsTurn,
      @Nullable FailureCount count,
      @Nullable Throwable fault) {}

  private Refusals(Facts facts) {
    this.facts = facts;
    this.tool = facts.attempt.tool();
  }

  public static Refusal of(Facts facts) {
    Refusals words = new Refusals(facts);
    if (facts.endsTurn) {
      return words.askedOnceTooOften();
    }
    if (facts.halt != null) {
      return words.halted(facts.halt.lost());
    }
    return switch (facts.attempt.decision()) {
      case REFUSE_RUNNING -> words.running();
      case REFUSE_IN_DOUBT -> words.inDoubt(Objects.requireNonNull(facts.earlier));
      case REFUSE_APPLIED -> words.applied(Objects.requireNonNull(facts.earlier));
      case REFUSE_FORGOTTEN -> words.forgotten();
      case REFUSE_KEY_REUSE -> words.keyReuse();
      case REFUSE_MISMATCH ->
          words.mismatch(
              Objects.requireNonNull(facts.earlier), Objects.requireNonNull(facts.mismatch));
      case REFUSE_AT_CAP -> words.atCap(facts.count);
      case REFUSE_BAD_KEY -> words.badKey(facts.fault);
      case REFUSE_ABANDONED -> words.abandoned();
      case REFUSE_UNRECORDED -> words.unrecorded(facts.fault);
      case RUN_NEW, RUN_AGAIN, REPLAY -> throw new IllegalArgumentException("Not a refusal");
    };
  }

  /** What the model is told besides the tool's own result or error. */
  public static String ofDoubt(Tool tool, @Nullable Reason reason) {
    return (reason == Reason.LOST_ANSWER
                ? "The answer to this %s call was lost"
                : "This %s call ended without a clear result")
            .formatted(tool.name())
        + ", so the action may have happened. "
        + (tool.kind() == Tool.Kind.IDEMPOTENT
            ? "Do not repeat it in other words: only a call with exactly the same arguments is safe."
            : "Do not repeat it, with these or other arguments.")
        + " Check whether it took effect, or tell the user that it needs checking.";
  }

  /** Whether a text from another process holds a refusal or a doubt in these words. */
  static boolean areQuotedIn(String text) {
    return text.contains(" (invocation ") || text.contains(" may have happened");
  }

  public static Refusal ofEndlessRepeats(Attempt last, int times) {
    return new Refusal(
        RetryLimitException.class,
        "The turn was ended: the model called "
            + last.tool().name()
            + " "
            + times
            + " times with the same arguments, got the same result each time, and learned nothing new in between (invocation "
            + last.id()
            + "). Each of those calls ran.",
        last.id(),
        null);
  }

  private Refusal askedOnceTooOften() {
    return refusal(
        RetryLimitException.class,
        null,
        "was not tried again, and the turn was ended: the model asked for it once more after it had failed or been refused "
            + tool.maxAttempts()
            + " times."
            + doubt());
  }

  private Refusal halted(LostWrite write) {
    Attempt lost = write.attempt();
    String earlier = "an earlier call to " + lost.tool().name() + " (invocation " + lost.id() + ")";
    return new Refusal(
        RepeatBlockedException.class,
        "The call to "
            + tool.name()
            + " was not run: "
            + (write.reason() == Reason.LOST_ANSWER
                ? "the answer to " + earlier + " was lost"
                : earlier + " ended without a clear result")
            + ", and that action may have happened."
            + " The hold lasts for this turn, or until that call is settled."
            + " Do not repeat it, in any words."
            + CHECK,
        lost.id(),
        null);
  }

  private Refusal running() {
    return refusal(
        RepeatBlockedException.class,
        null,
        "was not run again: an identical call is still running, so it may have happened already."
            + " The hold lasts at least until that call ends."
            + " Do not repeat it. Wait, then check whether it took effect.");
  }

  private Refusal inDoubt(Entry earlier) {
    Ending ending = Objects.requireNonNull(earlier.ending());
    String how =
        ending.errorClass() == null ? "without a clear result" : "with " + ending.errorClass();
    return refusal(
        RepeatBlockedException.class,
        facts.isOwn ? ending.error().as(Throwable.class) : null,
        "was not run again: an identical call ended "
            + how
            + (ending.outcome() == Outcome.PARTIAL
                ? ", and part of it may have happened."
                : ", and it may have happened.")
            + why(ending.reason())
            + items(ending)
            + hold(earlier)
            + " Do not repeat it."
            + CHECK);
  }

  private Refusal applied(Entry earlier) {
    return refusal(
        RepeatBlockedException.class,
        null,
        "was not run again: an identical call was already applied, and its result is not available."
            + items(Objects.requireNonNull(earlier.ending()))
            + hold(earlier)
            + " Do not repeat it. Treat it as done, and look the result up if it is needed.");
  }

  private Refusal forgotten() {
    return refusal(
        RepeatBlockedException.class,
        null,
        "was not run: an earlier run of this request made writes with this tool which the full memory ledger has forgotten,"
            + " so this one may be a repeat."
            + doubt()
            + " Do not repeat it."
            + CHECK);
  }

  private Refusal keyReuse() {
    return refusal(
        KeyReuseException.class,
        null,
        "was not run: its idempotency key was already used with other arguments."
            + (heldCall() != null
                ? doubt() + " Do not repeat it, with any key or arguments." + CHECK
                : " Send the first arguments to repeat that call, or a fresh key to make a new one."));
  }

  private Refusal mismatch(Entry earlier, Mismatches.Mismatch how) {
    String before =
        heldCall() != null
            ? doubt() + " Do not repeat it in other words." + CHECK
            : " That call (invocation "
                + earlier.id()
                + ") was applied"
                + (how.result() == null
                    ? "."
                    : ", with the result " + Log.oneLine(how.result(), MAX_QUOTE_LENGTH) + ".")
                + " If this is the same action, treat it as done.";
    return refusal(
        KeyReuseException.class,
        null,
        "was not run: an earlier run of this task called it with other arguments."
            + before
            + (how.isByModel()
                ? " Only if you mean a different action, call it again with exactly the arguments that you just used."
                : ""));
  }

  private Refusal atCap(@Nullable FailureCount count) {
    String limit =
        count != null && count.isOutOfAttempts()
            ? "its limit of " + tool.maxAttempts() + " failed attempts"
            : "its time budget of " + text(Duration.ofNanos(tool.budget()));
    return refusal(
        RetryLimitException.class,
        count == null ? null : count.lastError().as(Throwable.class),
        "was not tried again: it has reached "
            + limit
            + (count == null || count.errorClass() == null
                ? ""
                : ", last with " + count.errorClass())
            + "."
            + doubt()
            + " Stop retrying and report the failure."
            + (count == null
                ? ""
                : " It can be tried again after " + time(count.resetsAt()) + "."));
  }

  private Refusal badKey(@Nullable Throwable fault) {
    String why = fault == null ? "" : " " + fault.getMessage();
    return refusal(
        HoldfireException.class,
        null,
        "was not run." + why + " This call changed nothing." + doubt());
  }

  private Refusal abandoned() {
    return refusal(
        RepeatBlockedException.class,
        null,
        "was not run: the attempt that it belongs to had already timed out or been retried,"
            + " and a later attempt may make the same write. This call changed nothing."
            + doubt());
  }

  private Refusal unrecorded(@Nullable Throwable fault) {
    boolean isExpected = fault instanceof LedgerException;
    return refusal(
        LedgerUnavailableException.class,
        isExpected ? null : fault,
        "was not run, because it could not be recorded first: "
            + (fault != null && isExpected ? fault.getMessage() : "Holdfire had an internal fault")
            + ". This call changed nothing."
            + (heldCall() != null ? doubt() + CHECK : " Try again later."));
  }

  /** The invocation that is running or in doubt, and that this call may repeat. */
  private @Nullable UUID heldCall() {
    if (facts.halt != null) {
      return facts.halt.lost().attempt().id();
    }
    return facts.earlier != null && facts.earlier.outcome().isInDoubt() ? facts.earlier.id() : null;
  }

  private String doubt() {
    UUID held = heldCall();
    if (held == null) {
      return "";
    }
    return held.equals(facts.attempt.id())
        ? " It may have happened."
        : " The earlier call (invocation " + held + ") is in doubt, and it may have happened.";
  }

  private Refusal refusal(
      Class<? extends HoldfireException> type, @Nullable Throwable cause, String predicate) {
    UUID own = facts.attempt.id();
    return new Refusal(
        type,
        "The call to " + tool.name() + " (invocation " + own + ") " + predicate,
        Objects.requireNonNullElse(heldCall(), own),
        cause);
  }

  private static String why(@Nullable Reason reason) {
    if (reason == null) {
      return "";
    }
    String because =
        switch (reason) {
          case LOST_ANSWER -> "Its answer was lost";
          case LEFT_A_TRACE -> "It had begun to write by then";
          case CRASHED -> "Its process ended while it ran";
          case DECLARED -> "The tool said so";
          case NOTHING_SEEN, NEVER_SENT, REJECTED, ONLY_READ, ROLLED_BACK ->
              "Nothing shows what it had done by then";
        };
    return " " + because + " (" + reason.name().toLowerCase(Locale.ROOT) + ").";
  }

  private static String hold(Entry earlier) {
    return earlier.expiresAt() == Clock.NEVER
        ? " The hold lasts until it is resolved."
        : " The hold ends at " + time(earlier.expiresAt()) + ".";
  }

  private String items(Ending ending) {
    Map<String, Outcome> items = facts.isOwn ? ending.items() : Map.of();
    StringBuilder text = new StringBuilder();
    for (Outcome outcome : Outcome.values()) {
      List<String> ids = items.keySet().stream().filter(id -> items.get(id) == outcome).toList();
      if (!ids.isEmpty()) {
        text.append(" Items ")
            .append(outcome.name().toLowerCase(Locale.ROOT).replace('_', ' '))
            .append(" (")
            .append(ids.size())
            .append("): ")
            .append(Log.oneLine(String.join(", ", ids), MAX_QUOTE_LENGTH))
            .append('.');
      }
    }
    return text.toString();
  }

  /** The time is rounded up, so that trying at that time works. */
  private static String time(long nanos) {
    return Clock.toInstant(nanos).plusNanos(999_999_999).truncatedTo(ChronoUnit.SECONDS).toString();
  }

  private static String text(Duration duration) {
    return duration.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
  }
}
