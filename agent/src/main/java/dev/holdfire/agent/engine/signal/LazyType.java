package dev.holdfire.agent.engine.signal;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A type whose values do their work when they are subscribed to, such as {@code Mono}. */
public interface LazyType {
  /** Stands for a result that must not be replayed. What can be read only once is never stored. */
  Object NO_RESULT = Collections.emptyIterator();

  /** Whether a value gives at most one item. */
  boolean isSingle();

  /** A value that hands each of its subscribers over, behind a relay that is not open yet. */
  Object create(Consumer<Relay> onSubscribe);

  /** As {@link #create}, for a tool's value. A type may first wait for the subscriber's user. */
  default Object createForTool(Consumer<Relay> onSubscribe) {
    return create(onSubscribe);
  }

  /**
   * The same, for a type whose values answer questions before they are subscribed to.
   *
   * @param source what the tool's body gave. Null if the body was held back
   * @param body runs a body that was held back, unguarded
   */
  default Object createForTool(
      Consumer<Relay> onSubscribe, @Nullable Object source, Supplier<Object> body) {
    return createForTool(onSubscribe);
  }

  /** A value that gives these items, and then completes. */
  Object just(List<?> items);

  Object error(Throwable error);

  /** False if a value that completes must give an item. */
  default boolean canBeEmpty() {
    return true;
  }

  /** What can be told of a value without subscribing to it. */
  Content contentOf(Object value);

  enum Content {
    /** Subscribing may do anything. */
    WORK,
    /** Subscribing only collects a result, which may be that of a future. */
    RESULT,
    ERROR;

    /** By the simple name of the value's class, if that is under the library's package. */
    public static Content byName(Object value, String library, Pattern results, Pattern errors) {
      Class<?> type = value.getClass();
      if (!type.getName().startsWith(library)) {
        return WORK;
      }
      String name = type.getSimpleName();
      return results.matcher(name).matches()
          ? RESULT
          : errors.matcher(name).matches() ? ERROR : WORK;
    }
  }

  /** The source, whose subscriptions do their work inside the frame. Subscribers stay outside. */
  default Object around(@Nullable Frame frame, Object source) {
    return create(relay -> relay.open(new SubscriptionBoundary(frame, Frames.capture()), source));
  }

  /** As {@link #around}, but what subscribers do with the signals is inside the frame too. */
  default Object within(@Nullable Frame frame, Object source) {
    return create(relay -> relay.open(new SubscriptionBoundary(frame, frame), source));
  }
}
