package dev.holdfire.agent.telemetry.signal;

import dev.holdfire.agent.ledger.SpanRef;
import org.jspecify.annotations.Nullable;

/** What a span says. One thread at a time uses it. */
@SuppressWarnings("EnumOrdinal") // An array costs a call much less than a map.
public final class SpanFields {
  /** The instrumentation scope, of metrics too. */
  public static final String SCOPE = "dev.holdfire";

  public static final String EXECUTE_TOOL = "execute_tool";

  private static final String STOP = "holdfire.retry_stopped";

  private final @Nullable SpanRef link;
  private final @Nullable Object[] values = new Object[Attribute.ALL.size()];
  private int count;
  private long chars;

  public SpanFields(@Nullable SpanRef link) {
    this.link = link;
  }

  /** The name that the GenAI conventions give the span of a tool. */
  public static String nameFor(String tool) {
    return EXECUTE_TOOL + " " + tool;
  }

  /** A span with no operation is that of a stop. */
  public String name() {
    return get(Attribute.OPERATION) == null ? STOP : nameFor(String.valueOf(get(Attribute.TOOL)));
  }

  public @Nullable SpanRef link() {
    return link;
  }

  /** A {@code Long} stays a number. Anything else is exported as its text, and null not at all. */
  public void set(Attribute attribute, @Nullable Object value) {
    Object old = values[attribute.ordinal()];
    values[attribute.ordinal()] = value;
    count += (value == null ? 0 : 1) - (old == null ? 0 : 1);
    chars += charsOf(value) - charsOf(old);
  }

  /** Of the attributes that are set. */
  public int count() {
    return count;
  }

  /** Of its texts. */
  public long chars() {
    return chars;
  }

  public @Nullable Object get(Attribute attribute) {
    return values[attribute.ordinal()];
  }

  public boolean hasFailed() {
    return get(Attribute.ERROR_TYPE) != null;
  }

  private static int charsOf(@Nullable Object value) {
    return value instanceof String text ? text.length() : 0;
  }
}
