package dev.holdfire.agent.heap;

import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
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

  /** A smaller object costs less to walk again than to remember. */
  static final int LARGE = 4_096;

  /** Every link of a long chain leads to much, so only objects near the root count as large. */
  private static final int LARGE_DEPTH = 16;

  private final long limit;
  private final int maxObjects;
  private final boolean stopsAtShared;
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>(4));
  private final List<Node> nodes = new ArrayList<>();
  private final List<SharedGraph> shared = new ArrayList<>(0);
  private @Nullable Node visiting;
  private long bytes;
  private long sharedBytes;
  private @Nullable Class<?> anchor;
  private boolean anchorable = true;

  /** An object, with the one through which it was first reached. */
  private static final class Node {
    final Object value;
    final @Nullable Node parent;
    final int depth;
    long bytes;

    Node(Object value, @Nullable Node parent) {
      this.value = value;
      this.parent = parent;
      this.depth = parent == null ? 0 : parent.depth + 1;
    }
  }

  /** Measures breadth first, and stops once past a limit. */
  private Footprint(@Nullable Object root, long limit, int maxObjects, boolean stopsAtShared) {
    this.limit = limit;
    this.maxObjects = maxObjects;
    this.stopsAtShared = stopsAtShared;
    meet(root);
    for (int next = 0; next < nodes.size() && canBeHeld(); next++) {
      Node node = nodes.get(next);
      visiting = node;
      node.bytes = HEADER + visit(node.value);
      bytes += node.bytes - HEADER;
    }
  }

  static Footprint whole(@Nullable Object root, long limit, int maxObjects) {
    return new Footprint(root, limit, maxObjects, false);
  }

  /** Leaves out the large objects that an earlier result referred to as well. */
  static Footprint apartFromShared(Object root, long limit) {
    Footprint footprint = new Footprint(root, limit, Integer.MAX_VALUE, true);
    footprint.largeObjects().forEach(SharedGraph::noteLarge);
    return footprint;
  }

  long bytes() {
    return bytes;
  }

  /** What {@link #bytes} leaves out. */
  List<SharedGraph> shared() {
    return List.copyOf(shared);
  }

  /** The objects that lead to many bytes. It may be asked once. */
  List<Object> largeObjects() {
    List<Object> large = new ArrayList<>(0);
    for (int i = bytes < LARGE ? -1 : nodes.size() - 1; i >= 0; i--) {
      Node node = nodes.get(i);
      node.bytes = Math.max(node.bytes, HEADER);
      if (node.parent != null) {
        node.parent.bytes += node.bytes;
      }
      if (node.bytes >= LARGE && node.depth <= LARGE_DEPTH) {
        large.add(node.value);
      }
    }
    return large;
  }

  /** A class whose loader keeps every other loader in the graph alive; null if none can unload. */
  @Nullable Class<?> anchor() {
    return anchor;
  }

  /** Not past a limit, nor spanning loaders that could be discarded one without the other. */
  boolean canBeHeld() {
    return anchorable && bytes + sharedBytes <= limit && seen.size() <= maxObjects;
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
      add(value);
    }
  }

  private void add(Object value) {
    if (stopsAtShared && SharedGraph.wasMet(value)) {
      share(SharedGraph.around(value, limit));
    } else {
      noteLoader(value.getClass());
      bytes += HEADER;
      nodes.add(new Node(value, visiting));
    }
  }

  private void share(SharedGraph graph) {
    if (shared.contains(graph)) {
      return;
    }
    SharedGraph.Size size = graph.size();
    Class<?> itsAnchor = size.anchor() == null ? null : size.anchor().get();
    if (itsAnchor != null) {
      noteLoader(itsAnchor);
    }
    shared.add(graph);
    sharedBytes += size.bytes();
    anchorable &= size.canBeHeld();
  }

  /** Meets what the object refers to, and returns its own bytes apart from the header. */
  private long visit(Object value) {
    Class<?> type = value.getClass();
    if (value instanceof String text) {
      return bytesOf(text) - HEADER;
    } else if (value instanceof Object[] elements) {
      long slots = (long) SLOT * elements.length;
      for (int i = 0; i < elements.length && slots <= limit && canBeHeld(); i++) {
        meet(elements[i]);
      }
      return slots;
    } else if (type.isArray()) {
      long width = NARROW_ELEMENTS.getOrDefault(type.getComponentType(), SLOT);
      return width * Array.getLength(value);
    } else if (isService(value)) {
      return UNREAD;
    }
    return isAliveAnyway(value) ? 0 : visitFields(value);
  }

  private long visitFields(Object value) {
    try {
      List<Field> fields = Classes.fields(value.getClass());
      for (Field field : fields) {
        if (!field.getType().isPrimitive()) {
          meet(Classes.read(field, value));
        }
      }
      return (long) SLOT * fields.size();
    } catch (RuntimeException | LinkageError unreadable) {
      return UNREAD;
    }
  }

  static long bytesOf(String text) {
    return 2 * HEADER + SLOT + 2L * text.length();
  }

  /** Alive whether it is held or not, or holding nothing strongly. */
  private static boolean isAliveAnyway(Object value) {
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
