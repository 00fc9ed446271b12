package dev.holdfire.agent.ledger.sql;

import dev.holdfire.Outcome;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Host;
import dev.holdfire.agent.ledger.Origin;
import dev.holdfire.agent.ledger.Origin.Slot;
import dev.holdfire.agent.ledger.Origin.Windows;
import dev.holdfire.agent.ledger.Particulars;
import dev.holdfire.agent.ledger.Reason;
import dev.holdfire.agent.ledger.SpanRef;
import dev.holdfire.agent.ledger.json.StoredResult;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Entries as rows of holdfire_calls. A time crosses between this process's clock and the store's as
 * an age, so the two need not agree.
 */
final class Rows {
  /** What an outcome changes. */
  static final String STATE =
      "fence, owner, outcome, crashed, ended_at, expires_at, error_class, items, nested, result,"
          + " result_digest";

  static final String STATE_VALUES = "?, ?, ?, 0, {now} - ?, {now} + ?, ?, ?, ?, ?, ?";

  /** All the columns of the first release but the key. */
  static final String ALL =
      "id, tool, receipt, attempts, twin_refused, started_at, doubt_window, settled_window,"
          + " replay_window, host, pid, trace_id, span_id, bound_arguments, slots, arguments, "
          + STATE;

  static final String ALL_VALUES =
      "?, ?, ?, ?, ?, {now}, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, " + STATE_VALUES;

  private static final HexFormat HEX = HexFormat.of();
  private static final int LONG_DIGITS = 16;

  private final Clock clock;
  private final long owner;

  Rows(Clock clock, long owner) {
    this.clock = clock;
    this.owner = owner;
  }

  /** For {@link #ALL_VALUES}, and the added columns if the ledger has them. */
  Values all(Digest call, EncodedEntry encoded, Layout layout) {
    Entry entry = encoded.entry();
    Values first = first(call, encoded);
    return layout == Layout.FIRST
        ? first
        : first.and(added(entry.origin())).and(reason(entry)).and(whose(encoded));
  }

  /** For {@link Layout#end}. */
  Values ended(EncodedEntry encoded, Layout layout) {
    return layout == Layout.FIRST ? state(encoded) : state(encoded).and(reason(encoded.entry()));
  }

  /**
   * The fence ties it to this outcome, since release 0.1.0 stores another and leaves the reason.
   */
  private static Values reason(Entry entry) {
    Ending ending = entry.ending();
    Reason reason = ending == null ? null : ending.reason();
    return new Values()
        .text(reason == null ? null : name(reason))
        .number(entry.fence())
        .text(ending == null ? null : ending.lostRequest());
  }

  private static Values whose(EncodedEntry encoded) {
    Particulars whose = encoded.entry().origin().particulars();
    return new Values()
        .text(whose.scope())
        .text(whose.user())
        .text(whose.conversation())
        .text(whose.traceId())
        .text(whose.callerInvocation())
        .text(encoded.shown())
        .text(encoded.enclosing())
        .number(whose.identifiedBy() == 0 ? null : whose.identifiedBy());
  }

  static Particulars particulars(ResultSet row) throws SQLException {
    return new Particulars(
        row.getString("scope"),
        row.getString("user_name"),
        row.getString("conversation"),
        row.getString("app_trace_id"),
        row.getString("caller_invocation"),
        JsonColumns.shown(row.getString("shown")),
        JsonColumns.ids(row.getString("enclosing")),
        row.getLong("identified_by"));
  }

  /** A name that a later release has stored is no reason to this one. */
  static @Nullable Reason reason(ResultSet row) throws SQLException {
    if (row.getInt("crashed") != 0) {
      return Reason.CRASHED;
    }
    String name = row.getString("reason");
    return Arrays.stream(Reason.values())
        .filter(known -> known.name().equalsIgnoreCase(name))
        .findAny()
        .orElse(null);
  }

  /** In the order of {@link Additions#callColumns}. */
  private static Values added(Origin origin) {
    return new Values()
        .text(origin.id().toString())
        .number(origin.user() == Origin.NO_USER ? null : origin.user())
        .digest(origin.sharedCall());
  }

  private Values first(Digest call, EncodedEntry encoded) {
    Entry entry = encoded.entry();
    Origin origin = entry.origin();
    List<Slot> slots = origin.slots();
    SpanRef span = origin.firstSpan();
    return new Values()
        .text(origin.id().toString())
        .text(origin.tool())
        .flag(!slots.isEmpty() && slots.get(0).key().equals(call))
        .number(entry.attempts())
        .flag(entry.twinRefused())
        .number(millis(origin.windows().inDoubt()))
        .number(millis(origin.windows().settled()))
        .number(millis(origin.windows().replay()))
        .text(Host.NAME)
        .number(Host.PID)
        .text(span == null ? null : span.traceId())
        .text(span == null ? null : HEX.toHexDigits(span.span()))
        .digest(origin.boundArguments())
        .text(encoded.slots())
        .text(origin.arguments())
        .and(state(encoded));
  }

  /** For {@link #STATE_VALUES}. */
  private Values state(EncodedEntry encoded) {
    Entry entry = encoded.entry();
    Values values = new Values().number(entry.fence()).number(entry.running() ? owner : null);
    Ending ending = entry.ending();
    if (ending == null) {
      values.text(name(Outcome.UNKNOWN)).number(null).number(null);
      return values.text(null).text(null).text(null).text(null).digest(null);
    }
    long now = clock.now();
    long expiresAt = entry.expiresAt();
    StoredResult result = ending.result().as(StoredResult.class);
    return values
        .text(name(ending.outcome()))
        .number(TimeUnit.NANOSECONDS.toMillis(now - ending.at()))
        .number(expiresAt == Clock.NEVER ? null : millis(expiresAt - now))
        .text(ending.errorClass())
        .text(encoded.items())
        .text(encoded.nested())
        .text(result == null ? null : result.json())
        .digest(result == null ? null : result.digest());
  }

  /** Reads {@link Layout#selected}, and the store's time as "now". */
  Entry entry(ResultSet row) throws SQLException {
    try {
      return new Entry(
          origin(row),
          row.getInt("attempts"),
          number(row, "owner") != null,
          row.getInt("twin_refused") != 0,
          ending(row),
          row.getLong("fence"));
    } catch (RuntimeException unreadable) {
      throw damaged(row);
    }
  }

  static SQLException damaged(ResultSet row) throws SQLException {
    return new Schema.Unusable("the record of invocation " + row.getString("id") + " is damaged");
  }

  static String name(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  static Outcome outcome(String name) {
    return Outcome.valueOf(name.toUpperCase(Locale.ROOT));
  }

  static @Nullable Long number(ResultSet row, String column) throws SQLException {
    long number = row.getLong(column);
    return row.wasNull() ? null : number;
  }

  private static Origin origin(ResultSet row) throws SQLException {
    String slots = row.getString("slots");
    return new Origin(
        UUID.fromString(row.getString("id")),
        row.getString("tool"),
        digest(row, "bound_arguments"),
        span(row.getString("trace_id"), row.getString("span_id")),
        new Windows(
            nanos(number(row, "doubt_window")),
            nanos(number(row, "settled_window")),
            nanos(number(row, "replay_window"))),
        slots == null ? List.of() : JsonColumns.slots(slots),
        row.getString("arguments"),
        Objects.requireNonNullElse(number(row, "user_fingerprint"), Origin.NO_USER),
        digest(row, "shared_call"),
        particulars(row));
  }

  private static @Nullable Digest digest(ResultSet row, String column) throws SQLException {
    byte[] bytes = row.getBytes(column);
    return bytes == null ? null : Digest.fromBytes(bytes);
  }

  private @Nullable Ending ending(ResultSet row) throws SQLException {
    Long endedAt = number(row, "ended_at");
    if (endedAt == null) {
      return null;
    }
    String result = row.getString("result");
    Digest digest = digest(row, "result_digest");
    return new Ending(
        outcome(row.getString("outcome")),
        reason(row),
        clock.now() - nanos(Math.max(0, row.getLong("now") - endedAt)),
        row.getString("error_class"),
        row.getString("lost_request"),
        JsonColumns.items(row.getString("items")),
        JsonColumns.ids(row.getString("nested")),
        result == null || digest == null ? Held.NOTHING : new StoredResult(result, digest).held(),
        Held.NOTHING,
        Held.NOTHING);
  }

  private static @Nullable SpanRef span(@Nullable String trace, @Nullable String span) {
    return trace == null || span == null
        ? null
        : new SpanRef(
            HexFormat.fromHexDigitsToLong(trace, 0, LONG_DIGITS),
            HexFormat.fromHexDigitsToLong(trace, LONG_DIGITS, 2 * LONG_DIGITS),
            HexFormat.fromHexDigitsToLong(span));
  }

  /** Rounded up, so that no hold is cut short. Null is for ever. */
  static @Nullable Long millis(long nanos) {
    return nanos == Clock.NEVER ? null : -Math.floorDiv(-nanos, 1_000_000L);
  }

  static long nanos(@Nullable Long millis) {
    return millis == null ? Clock.NEVER : TimeUnit.MILLISECONDS.toNanos(millis);
  }
}
