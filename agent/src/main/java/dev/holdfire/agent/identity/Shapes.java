package dev.holdfire.agent.identity;

import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.identity.Shape.Alias;
import dev.holdfire.agent.identity.Shape.Choice;
import dev.holdfire.agent.identity.Shape.Leaf;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.lang.ref.Reference;
import java.nio.channels.Channel;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterator;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.stream.BaseStream;
import org.jspecify.annotations.Nullable;

/** Chooses the shape of each class, once. */
final class Shapes {
  private static final List<Class<?>> ONE_SHOT =
      List.of(
          BaseStream.class,
          Iterator.class,
          Enumeration.class,
          Spliterator.class,
          InputStream.class,
          OutputStream.class,
          Reader.class,
          Writer.class,
          Channel.class);

  /** Live things, whose fields change without their meaning changing. */
  private static final List<Class<?>> LIVE =
      List.of(
          AutoCloseable.class,
          Thread.class,
          ClassLoader.class,
          Executor.class,
          Future.class,
          Reference.class);

  private static final Leaf NULL = new Leaf("null", value -> "");

  private static final ClassValue<Shape> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          try {
            return choose(type);
          } catch (ReflectiveOperationException | RuntimeException | LinkageError unreadable) {
            return Shape.HANDLE;
          }
        }
      };

  private static final ClassValue<Boolean> IS_ONE_SHOT =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return isAny(ONE_SHOT, type);
        }
      };

  private static final Shape STRING = BY_CLASS.get(String.class);
  private static final Shape LONG = BY_CLASS.get(Long.class);

  private Shapes() {}

  /** A value, after its aliases, with its shape: a leaf or a branch. */
  record Shaped(Object value, Shape shape) {
    boolean isNull() {
      return shape == NULL;
    }
  }

  static Shaped resolve(@Nullable Object value) {
    if (value instanceof Pruned pruned) {
      return pruned.shaped();
    }
    while (value != null) {
      Shape shape = of(value.getClass());
      if (shape instanceof Choice choice) {
        shape = choice.shape().apply(value);
      }
      if (!(shape instanceof Alias alias)) {
        return new Shaped(value, shape);
      }
      value = alias.target().apply(value);
    }
    return new Shaped(NULL, NULL);
  }

  static Shape of(Class<?> type) {
    return type == String.class ? STRING : type == Long.class ? LONG : BY_CLASS.get(type);
  }

  /** Null unless the value is a leaf as it stands. */
  static @Nullable Leaf leafOf(@Nullable Object value) {
    return value == null ? NULL : of(value.getClass()) instanceof Leaf leaf ? leaf : null;
  }

  static boolean isOneShot(Class<?> type) {
    return IS_ONE_SHOT.get(type);
  }

  private static Shape choose(Class<?> type) throws ReflectiveOperationException {
    Shape value = JdkValues.shapeOf(type);
    if (value != null) {
      return value;
    }
    Shape context = FrameworkContexts.shapeOf(type);
    if (context != null) {
      return context;
    }
    // A record is data, whatever it implements.
    boolean isLive = !type.isRecord() && (isOneShot(type) || isAny(LIVE, type));
    if (isLive || type.isHidden() || Classes.isProxy(type)) {
      return Shape.HANDLE;
    }
    Shape shape = LibraryValues.shapeOf(type);
    if (shape == null) {
      shape = Containers.shapeOf(type);
    }
    return shape != null ? shape : ObjectFields.shapeOf(type);
  }

  static boolean isAny(List<Class<?>> kinds, Class<?> type) {
    return kinds.stream().anyMatch(kind -> kind.isAssignableFrom(type));
  }
}
