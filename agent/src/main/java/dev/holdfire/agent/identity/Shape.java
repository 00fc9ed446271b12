package dev.holdfire.agent.identity;

import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** How the objects of one class are read. */
sealed interface Shape {
  /** Counts an object by its identity and never looks inside. */
  Shape HANDLE = new Alias(Serial::of);

  /** Reduced to a string, a boxed primitive, a big number, a primitive array or a byte buffer. */
  record Leaf(long tag, UnaryOperator<Object> content) implements Shape {
    Leaf(String type, UnaryOperator<Object> content) {
      this(Encoder.tag(type), content);
    }
  }

  /**
   * Made of other values.
   *
   * @param names of the parts, where they are fields
   */
  record Branch(long tag, Layout layout, List<String> names, Function<Object, Iterator<?>> parts)
      implements Shape {
    Branch(String type, Layout layout, Function<Object, Iterator<?>> parts) {
      this(Encoder.tag(type), layout, List.of(), parts);
    }
  }

  /** Counts as another value, such as the collection that it wraps. */
  record Alias(Function<Object, @Nullable Object> target) implements Shape {}

  /** Its state decides how it is read. */
  record Choice(Function<Object, Shape> shape) implements Shape {}

  enum Layout {
    SEQUENCE,
    SET,
    /** Its parts are two-part sequences, in any order. */
    MAP,
    FIELDS;

    boolean isOrdered() {
      return this == SEQUENCE || this == FIELDS;
    }
  }
}
