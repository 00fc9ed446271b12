package dev.holdfire.agent.engine;

import dev.holdfire.agent.heap.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that surrounds a call: a scope, a request, a retry's attempt or another call.
 *
 * <p>A task may outlive the frames that it captured. Each frame therefore copies the scope and the
 * runs of its parent, which go on holding, and closed frames drop out of the chain.
 */
public abstract class Frame {
  private static final String DEFAULT_SCOPE = "";
  private static final VarHandle CLOSED =
      Handles.of(MethodHandles.lookup(), "closed", boolean.class);

  final String scope;

  /** Null unless the scope was read from a thread. */
  final Tenants.@Nullable Reading reading;

  /** Innermost first. */
  final List<Run> runs;

  private final @Nullable Run ownRun;

  /** Not volatile: an outdated one only has closed frames in its chain. */
  private @Nullable Frame parent;

  private volatile boolean closed;
  private @Nullable Strand strand;
  private @Nullable Frame displaced;

  Frame(@Nullable Frame parent, @Nullable String scope, @Nullable Run run) {
    this(parent, scope, scope != null || parent == null ? null : parent.reading, run);
  }

  Frame(
      @Nullable Frame parent,
      @Nullable String scope,
      Tenants.@Nullable Reading reading,
      @Nullable Run run) {
    this.reading = reading;
    List<Run> inherited = parent == null ? List.of() : parent.runs;
    this.scope = scope != null ? scope : parent == null ? DEFAULT_SCOPE : parent.scope;
    this.runs = run == null ? inherited : run.inside(inherited);
    this.ownRun = run;
    this.parent = unclosed(parent);
  }

  /** The frame or its nearest ancestor of this type that is not closed. */
  static <T extends Frame> @Nullable T nearest(Class<T> type, @Nullable Frame from) {
    Frame frame = unclosed(from);
    while (frame != null && !type.isInstance(frame)) {
      frame = frame.parent();
    }
    return type.cast(frame);
  }

  static @Nullable Frame unclosed(@Nullable Frame from) {
    Frame frame = from;
    while (frame != null && frame.closed) {
      frame = frame.parent;
    }
    return frame;
  }

  /** Shortens the chain as it goes, so that tasks that submit tasks do not grow it. */
  final @Nullable Frame parent() {
    Frame known = parent;
    Frame open = unclosed(known);
    if (open != known) {
      parent = open;
    }
    return open;
  }

  /** Whether all that is left of the other frame holds here too: it may have closed. */
  final boolean isWithin(Frame outer) {
    Frame open = unclosed(outer);
    Frame frame = this;
    while (frame != null && frame != open) {
      frame = frame.parent();
    }
    return frame == open
        && (open == outer || (scope.equals(outer.scope) && runs.containsAll(outer.runs)));
  }

  /** For work that began early, and is taken up inside frames that were opened since. */
  final void moveUnder(Frame descendantOfParent) {
    parent = descendantOfParent;
  }

  final boolean isClosed() {
    return closed;
  }

  final void markClosed() {
    closed = true;
  }

  final void markClosedWithoutFence() {
    CLOSED.setRelease(this, true);
  }

  final void endRun() {
    if (ownRun != null) {
      ownRun.end();
    }
  }

  /** Whether the code that opened it is still at work, so that threads it started belong to it. */
  boolean isUnderWay() {
    return !closed;
  }

  /** Makes this the thread's frame. */
  final void enter() {
    Strand here = Strand.current();
    strand = here;
    displaced = here.swap(this);
    entered();
  }

  void entered() {}

  void left() {}

  /** Gives the thread its earlier frame back. Does nothing a second time or on another thread. */
  final void leave() {
    Strand here = strand;
    if (here != null && here == Strand.current()) {
      here.swap(displaced);
      strand = null;
      displaced = null;
      left();
    }
  }

  final boolean isEnteredOn(Strand thread) {
    return strand == thread;
  }
}
