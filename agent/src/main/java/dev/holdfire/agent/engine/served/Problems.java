package dev.holdfire.agent.engine.served;

import dev.holdfire.HoldfireException;
import dev.holdfire.KeyReuseException;
import dev.holdfire.LedgerUnavailableException;
import dev.holdfire.RetryLimitException;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Errors;
import dev.holdfire.agent.engine.model.Explanations;
import dev.holdfire.agent.engine.model.Wire;
import dev.holdfire.agent.heap.Classes;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Which answer a refusal gets: the table "Refusals" in docs/services.md. An exception's own message
 * is not sent, since it may name the ledger's server or the application's classes.
 */
final class Problems {
  private static final Pattern ID = Pattern.compile("[\\w.:-]{1,64}");
  private static final String CHECK =
      " Do not send it with another key. Check whether it took effect.";

  private Problems() {}

  static @Nullable Problem of(@Nullable Throwable error, Explanations explanations) {
    for (Throwable link : Errors.chain(error)) {
      if (is(HoldfireException.class, link)) {
        Explanations.Refused why = explanations.whyRefused(link);
        return of(why != null ? why : new Explanations.Refused(byType(link), null), idOf(link));
      }
    }
    return null;
  }

  /** Null unless it is short, and safe in a header, a log line and JSON. */
  static @Nullable String asId(@Nullable Object given) {
    return given instanceof String id && ID.matcher(id).matches() ? id : null;
  }

  static Problem of(Explanations.Refused why, @Nullable String id) {
    String write = id == null ? "The write" : "The write (invocation " + id + ")";
    return switch (why.decision()) {
      case REFUSE_RUNNING ->
          new Problem(
              409,
              Wire.RUNNING,
              "Still running",
              write
                  + " is still running, so it may have happened. Send the same request again later.",
              id);
      case REFUSE_IN_DOUBT, REFUSE_FORGOTTEN, REFUSE_ABANDONED ->
          new Problem(
              409,
              Wire.IN_DOUBT,
              "In doubt",
              write + " was not run again, because it may have happened." + CHECK,
              id);
      case REFUSE_APPLIED ->
          new Problem(
              409,
              Wire.APPLIED,
              "Already applied",
              write + " was already applied, and its result is not available. Treat it as done.",
              id);
      case REFUSE_KEY_REUSE ->
          new Problem(
              422,
              "key_reuse",
              "Key already used",
              write
                  + " was not run: its key was already used with other arguments, and that earlier write may have happened.",
              id);
      case REFUSE_MISMATCH ->
          new Problem(
              422,
              "key_reuse",
              "Key already used",
              write
                  + " was not run: an earlier request with this key made it with other arguments, and that may have happened.",
              id);
      case REFUSE_BAD_KEY ->
          new Problem(
              400,
              "bad_key",
              "Invalid idempotency key",
              why.keyFault() + " " + write + " was not run.",
              id);
      case REFUSE_AT_CAP ->
          new Problem(
              503,
              Wire.AT_CAP,
              "Too many failed attempts",
              write
                  + " has failed too often, and was not tried again. An earlier attempt may have happened.",
              id);
      case REFUSE_UNRECORDED ->
          new Problem(
              503,
              Wire.UNRECORDED,
              "Ledger unavailable",
              write
                  + " was not run, because it could not be recorded first. Send the same request again later.",
              id);
      case RUN_NEW, RUN_AGAIN, REPLAY -> throw new IllegalArgumentException("Not a refusal");
    };
  }

  /** For an exception that no admission in this process has made. */
  private static Decision byType(Throwable refusal) {
    if (is(KeyReuseException.class, refusal)) {
      return Decision.REFUSE_KEY_REUSE;
    }
    if (is(LedgerUnavailableException.class, refusal)) {
      return Decision.REFUSE_UNRECORDED;
    }
    return is(RetryLimitException.class, refusal)
        ? Decision.REFUSE_AT_CAP
        : Decision.REFUSE_IN_DOUBT;
  }

  /** The application has its own copy of the API's classes. */
  private static boolean is(Class<?> type, Throwable error) {
    return Classes.descendsFrom(error.getClass(), type.getName()::equals);
  }

  private static @Nullable String idOf(Throwable refusal) {
    try {
      return asId(refusal.getClass().getMethod("invocationId").invoke(refusal));
    } catch (ReflectiveOperationException hidden) {
      return null;
    }
  }
}
