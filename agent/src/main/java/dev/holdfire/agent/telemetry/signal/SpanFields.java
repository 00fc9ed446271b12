package dev.holdfire.agent.telemetry.signal;

import dev.holdfire.agent.ledger.SpanRef;
import org.jspecify.annotations.Nullable;

/** What a span says. One thread at a time uses it. */
@SuppressWarnings("EnumOrdinal") // An array costs a call much less than a map.
public final class SpanFields {
  /** The instrumentation scope, of metrics too. */
  public static final String SCOPE = "dev.holdfire";

  public static final String EXECUTE_TOOL = "execute_tool";

  private final String name;
  private final @Nullable SpanRef link;
  private final @Nullable Object[] values = new Object[Attribute.ALL.size()];

  public SpanFields(String name, @Nullable SpanRef link) {
    this.name = name;
    this.link = link;
  }

  /** The name that the GenAI conventions give the span of a tool. */
  public static String nameFor(String tool) {
    return EXECUTE_TOOL + " " + tool;
  }

  public String name() {
    return name;
  }

  public @Nullable SpanRef link() {
    return link;
  }

  /** A {@code Long} stays a number. Anything else is exported as its text, and null not at all. */
  public void set(Attribute attribute, @Nullable Object value) {
    values[attribute.ordinal()] = value;
  }

  public @Nullable Object get(Attribute attribute) {
    return values[attribute.ordinal()];
  }

  public boolean hasFailed() {
    return get(Attribute.ERROR_TYPE) != null;
  }
}
