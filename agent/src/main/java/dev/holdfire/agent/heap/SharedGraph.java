package dev.holdfire.agent.heap;

import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A large object that several results refer to, such as a catalogue, with all that it refers to. It
 * is measured apart from them, so that a result neither walks it nor is charged for it again.
 */
public final class SharedGraph {
  /**
   * The identity hashes of large objects that were met lately. A hash that is lost or wrong only
   * costs a walk, so no lock guards them.
   */
  private static final int[] MET = new int[4_096];

  private static final WeakIdentityMap<Object, SharedGraph> KNOWN = new WeakIdentityMap<>();

  private final WeakReference<Object> root;
  private final AtomicLong uses = new AtomicLong();
  private volatile Size size = new Size(0, false, null);

  /** The anchor is weak, since its loader may refer to the graph. */
  record Size(long bytes, boolean canBeHeld, @Nullable WeakReference<Class<?>> anchor) {}

  private SharedGraph(Object root) {
    this.root = new WeakReference<>(root);
  }

  static void noteLarge(Object value) {
    int hash = System.identityHashCode(value);
    MET[hash & (MET.length - 1)] = hash;
  }

  static boolean wasMet(Object value) {
    int hash = System.identityHashCode(value);
    return MET[hash & (MET.length - 1)] == hash;
  }

  /** The graph that covers an object which {@link #wasMet}. */
  static SharedGraph around(Object value, long limit) {
    SharedGraph graph = KNOWN.get(value);
    Object from = graph == null ? null : graph.root.get();
    if (graph == null || from == null) {
      graph = new SharedGraph(value);
      graph.measure(value, limit);
      KNOWN.put(value, graph);
    } else if (Long.bitCount(graph.uses.incrementAndGet()) == 1) {
      // It may grow, so it is measured again each time that its uses have doubled.
      graph.measure(from, limit);
    }
    return graph;
  }

  public long bytes() {
    return size.bytes;
  }

  Size size() {
    return size;
  }

  private void measure(Object from, long limit) {
    Footprint whole = Footprint.whole(from, limit, Integer.MAX_VALUE);
    Class<?> anchor = whole.anchor();
    size =
        new Size(
            whole.bytes(), whole.canBeHeld(), anchor == null ? null : new WeakReference<>(anchor));
    if (whole.canBeHeld()) {
      // Other results may enter the same graph at another of its objects.
      for (Object part : whole.largeObjects()) {
        noteLarge(part);
        KNOWN.put(part, this);
      }
    }
  }
}
