package dev.holdfire.agent.heap;

import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.BaseStream;
import org.jspecify.annotations.Nullable;

/** What holding an object would keep alive: about how many bytes, and which class loaders. */
final class Footprint {
  private static final int HEADER = 16;
  private static final int SLOT = 8;
  private static final int UNREAD = 512;
  private static final Map<Class<?>, Integer> NARROW_ELEMENTS =
      Map.of(
          byte.class,
          1,
          boolean.class,
          1,
          char.class,
          2,
          short.class,
          2,
          int.class,
          4,
          float.class,
          4);

  private final long limit;
  private final int maxObjects;
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>(4));
  private final Deque<Object> toVisit = new ArrayDeque<>(4);
  private long bytes;
  private @Nullable Class<?> anchor;
  private boolean anchorable = true;

  /** Measures breadth first, and stops once past a limit. */
  Footprint(@Nullable Object root, long limit, int maxObjects) {
    this.limit = limit;
    this.maxObjects = maxObjects;
    meet(root);
    while (!toVisit.isEmpty() && canBeHeld()) {
      visit(toVisit.remove());
    }
  }

  long bytes() {
    return bytes;
  }

  /** A class whose loader keeps every other loader in the graph alive; null if none can unload. */
  @Nullable Class<?> anchor() {
    return anchor;
  }

  /** Not past a limit, nor spanning loaders that could be discarded one without the other. */
  boolean canBeHeld() {
    return anchorable && bytes <= limit && seen.size() <= maxObjects;
  }

  private void meet(@Nullable Object value) {
    if (value == null) {
      return;
    }
    if (value instanceof Class<?> type) {
      noteLoader(type);
    } else if (value instanceof ClassLoader loader) {
      anchorable &= isPermanent(loader);
    } else if (seen.add(value)) {
      noteLoader(value.getClass());
      bytes += HEADER;
      toVisit.add(value);
    }
  }

  private void visit(Object value) {
    Class<?> type = value.getClass();
    if (value instanceof String text) {
      bytes += HEADER + SLOT + 2L * text.length();
    } else if (value instanceof Object[] elements) {
      bytes += (long) SLOT * elements.length;
      for (int i = 0; i < elements.length && canBeHeld(); i++) {
        meet(elements[i]);
      }
    } else if (type.isArray()) {
      long width = NARROW_ELEMENTS.getOrDefault(type.getComponentType(), SLOT);
      bytes += width * Array.getLength(value);
    } else if (isService(value)) {
      bytes += UNREAD;
    } else if (!isShared(value)) {
      visitFields(value);
    }
  }

  private void visitFields(Object value) {
    try {
      for (Field field : Classes.fields(value.getClass())) {
        bytes += SLOT;
        if (!field.getType().isPrimitive()) {
          meet(Classes.read(field, value));
        }
      }
    } catch (RuntimeException | LinkageError unreadable) {
      bytes += UNREAD;
    }
  }

  /** Alive whether it is held or not, or holding nothing strongly. */
  private static boolean isShared(Object value) {
    return value instanceof Enum
        || value instanceof Thread
        || value instanceof Module
        || value instanceof Reference;
  }

  /** Pools, clients and sessions lead to half the heap, which holding them does not keep alive. */
  private static boolean isService(Object value) {
    boolean mayBeABuffer =
        value instanceof InputStream
            || value instanceof OutputStream
            || value instanceof Reader
            || value instanceof Writer
            || value instanceof BaseStream
            || value instanceof Record;
    return value instanceof Executor || (value instanceof AutoCloseable && !mayBeABuffer);
  }

  private void noteLoader(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    if (isPermanent(loader)) {
      return;
    }
    if (anchor == null || !isAncestor(loader, anchor.getClassLoader())) {
      anchorable &= anchor == null || isAncestor(anchor.getClassLoader(), loader);
      anchor = type;
    } else if (anchor.isHidden() && loader == anchor.getClassLoader()) {
      // A hidden class can be unloaded before its loader.
      anchor = type;
    }
  }

  private static boolean isPermanent(@Nullable ClassLoader loader) {
    return loader == null
        || isAncestor(loader, ClassLoader.getSystemClassLoader())
        || loader == Footprint.class.getClassLoader()
        // JDK 17 gives each reflective accessor its own loader, and stack traces name them.
        || loader.getClass().getName().equals("jdk.internal.reflect.DelegatingClassLoader");
  }

  private static boolean isAncestor(@Nullable ClassLoader ancestor, @Nullable ClassLoader loader) {
    for (ClassLoader level = loader; level != null; level = level.getParent()) {
      if (level == ancestor) {
        return true;
      }
    }
    return false;
  }
}
