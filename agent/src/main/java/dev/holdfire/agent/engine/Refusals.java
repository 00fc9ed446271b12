package dev.holdfire.agent.engine;

import dev.holdfire.HoldfireException;
import dev.holdfire.KeyReuseException;
import dev.holdfire.LedgerUnavailableException;
import dev.holdfire.Outcome;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.RetryLimitException;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.log.Log;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Words a refusal for a model or a person. It quotes no argument and no earlier error's text. */
final class Refusals {
  private static final int MAX_ITEMS_LENGTH = 1_500;

  private final Call call;
  private final String subject;

  private Refusals(Call call) {
    this.call = call;
    this.subject = "The call to " + call.tool.name() + " (invocation " + call.id() + ")";
  }

  /** The fault is what kept a write from being recorded. */
  static RuntimeException of(Call call, long now, @Nullable Throwable fault) {
    Refusals words = new Refusals(call);
    if (call.endsTurn && call.request != null) {
      RuntimeException limit = words.askedOnceTooOften();
      call.request.overLimit(limit);
      return limit;
    }
    if (call.halt != null) {
      return words.halted(call.halt.lost());
    }
    return switch (call.attempt().decision()) {
      case REFUSE_RUNNING -> words.running();
      case REFUSE_IN_DOUBT -> words.inDoubt(Objects.requireNonNull(call.earlier));
      case REFUSE_APPLIED -> words.applied(Objects.requireNonNull(call.earlier));
      case REFUSE_KEY_REUSE -> words.keyReuse();
      case REFUSE_AT_CAP -> words.atCap(call.tallies.find(call.identity().digest(), now));
      case REFUSE_ABANDONED -> words.abandoned();
      case REFUSE_UNRECORDED -> words.unrecorded(fault);
      case RUN_NEW, RUN_AGAIN, REPLAY -> throw new IllegalArgumentException("Not a refusal");
    };
  }

  /** What the model is told besides the tool's own result or error. */
  static String lostAnswer(Tool tool) {
    String name = tool.name();
    return "The answer to this "
        + name
        + " call was lost, so the action may have happened. "
        + (tool.kind() == Tool.Kind.IDEMPOTENT
            ? "Do not repeat it in other words: only a call with exactly the same arguments is safe."
            : "Do not repeat it, with these or other arguments.")
        + " Check whether it took effect, or tell the user that it needs checking.";
  }

  static RuntimeException ofEndlessRepeats(ToolMethod method, Attempt last) {
    return method.exception(
        RetryLimitException.class,
        "The turn was ended: the model called "
            + last.tool().name()
            + " "
            + (LoopGuard.MAX_IDENTICAL_RESULTS + 1)
            + " times in a row with the same arguments, and got the same result each time (invocation "
            + last.id()
            + "). Each of those calls ran.",
        last.id().toString(),
        null);
  }

  private RuntimeException askedOnceTooOften() {
    return exception(
        RetryLimitException.class,
        null,
        "was not tried again, and the turn was ended: the model asked for it once more after it had failed or been refused "
            + call.tool.maxAttempts()
            + " times."
            + (call.halt != null || (call.earlier != null && call.earlier.outcome().isInDoubt())
                ? " It may have happened."
                : ""));
  }

  private RuntimeException halted(Attempt lost) {
    return call.method.exception(
        RepeatBlockedException.class,
        "The call to "
            + call.tool.name()
            + " was not run: the answer to an earlier call to "
            + lost.tool().name()
            + " (invocation "
            + lost.id()
            + ") was lost, and that action may have happened."
            + " The hold lasts for this turn, or until that call is settled."
            + " Do not repeat it, in any words. Check whether it took effect, or ask a person to check.",
        lost.id().toString(),
        null);
  }

  private RuntimeException running() {
    return exception(
        RepeatBlockedException.class,
        null,
        "was not run again: an identical call is still running, so it may have happened already."
            + " The hold lasts at least until that call ends."
            + " Do not repeat it. Wait, then check whether it took effect.");
  }

  private RuntimeException inDoubt(Entry earlier) {
    Ending ending = Objects.requireNonNull(earlier.ending());
    String how =
        ending.errorClass() == null ? "without a clear result" : "with " + ending.errorClass();
    return exception(
        RepeatBlockedException.class,
        ending.error().as(Throwable.class),
        "was not run again: an identical call ended "
            + how
            + (ending.outcome() == Outcome.PARTIAL
                ? ", and part of it may have happened."
                : ", and it may have happened.")
            + items(ending.items())
            + hold(earlier)
            + " Do not repeat it. Check whether it took effect, or ask a person to check.");
  }

  private RuntimeException applied(Entry earlier) {
    return exception(
        RepeatBlockedException.class,
        null,
        "was not run again: an identical call was already applied, and its result is not available."
            + items(Objects.requireNonNull(earlier.ending()).items())
            + hold(earlier)
            + " Do not repeat it. Treat it as done, and look the result up if it is needed.");
  }

  private RuntimeException keyReuse() {
    return exception(
        KeyReuseException.class,
        null,
        "was not run: its idempotency key was already used with other arguments."
            + " Send the first arguments to repeat that call, or a fresh key to make a new one.");
  }

  private RuntimeException atCap(@Nullable Tally tally) {
    String limit =
        tally != null && tally.isOutOfAttempts()
            ? "its limit of " + call.tool.maxAttempts() + " failed attempts"
            : "its time budget of " + text(Duration.ofNanos(call.tool.budget()));
    boolean isInDoubt = call.earlier != null && call.earlier.outcome().isInDoubt();
    return exception(
        RetryLimitException.class,
        tally == null ? null : tally.lastError().as(Throwable.class),
        "was not tried again: it has reached "
            + limit
            + (tally == null || tally.errorClass() == null
                ? ""
                : ", last with " + tally.errorClass())
            + (isInDoubt ? ". It may have happened." : ".")
            + " Stop retrying and report the failure."
            + (tally == null
                ? ""
                : " It can be tried again after " + time(tally.resetsAt()) + "."));
  }

  private RuntimeException abandoned() {
    return exception(
        RepeatBlockedException.class,
        null,
        "was not run: the attempt that it belongs to had already timed out or been retried,"
            + " and a later attempt may make the same write. This call changed nothing.");
  }

  private RuntimeException unrecorded(@Nullable Throwable fault) {
    boolean isExpected = fault instanceof LedgerException;
    return exception(
        LedgerUnavailableException.class,
        isExpected ? null : fault,
        "was not run, because it could not be recorded first: "
            + (fault != null && isExpected ? fault.getMessage() : "Holdfire had an internal fault")
            + ". This call changed nothing. Try again later.");
  }

  private RuntimeException exception(
      Class<? extends HoldfireException> type, @Nullable Throwable cause, String predicate) {
    return call.method.exception(type, subject + " " + predicate, call.id().toString(), cause);
  }

  private static String hold(Entry earlier) {
    return earlier.expiresAt() == Clock.NEVER
        ? " The hold lasts until it is resolved."
        : " The hold ends at " + time(earlier.expiresAt()) + ".";
  }

  private static String items(Map<String, Outcome> items) {
    StringBuilder text = new StringBuilder();
    for (Outcome outcome : Outcome.values()) {
      List<String> ids = items.keySet().stream().filter(id -> items.get(id) == outcome).toList();
      if (!ids.isEmpty()) {
        text.append(" Items ")
            .append(outcome.name().toLowerCase(Locale.ROOT).replace('_', ' '))
            .append(" (")
            .append(ids.size())
            .append("): ")
            .append(Log.oneLine(String.join(", ", ids), MAX_ITEMS_LENGTH))
            .append('.');
      }
    }
    return text.toString();
  }

  /** Rounded up, so that trying at that time works. */
  private static String time(long nanos) {
    return Clock.toInstant(nanos).plusNanos(999_999_999).truncatedTo(ChronoUnit.SECONDS).toString();
  }

  private static String text(Duration duration) {
    return duration.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
  }
}
