package dev.holdfire.agent.engine.frame;

import dev.holdfire.agent.heap.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that surrounds a call: a scope, a request, a retry's attempt or another call.
 *
 * <p>A task may outlive the frames that it captured. Each frame therefore copies the caller, the
 * runs and the tick of its parent, which go on holding, and closed frames drop out of the chain.
 */
public abstract class Frame {
  private static final VarHandle CLOSED =
      Handles.of(MethodHandles.lookup(), "closed", boolean.class);

  private final Caller caller;
  private final List<RequestRun> runs;
  private final @Nullable RequestRun ownRun;
  private final @Nullable Tick tick;

  /** It need not be volatile, since an outdated parent only has closed frames in its chain. */
  private @Nullable Frame parent;

  private volatile boolean closed;
  private @Nullable ThreadState enteredOn;
  private @Nullable Frame displaced;

  protected Frame(@Nullable Frame parent, Caller caller, @Nullable RequestRun run) {
    List<RequestRun> inherited = parent == null ? List.of() : parent.runs;
    this.caller = caller;
    this.runs = run == null ? inherited : run.inside(inherited);
    this.ownRun = run;
    this.tick = parent == null ? null : parent.tick;
    this.parent = unclosed(parent);
  }

  /** One that hands down the caller and runs of a frame which need not be its parent. */
  Frame(@Nullable Frame parent, @Nullable Frame source, @Nullable Tick tick) {
    this.caller = callerOf(source);
    this.runs = source == null ? List.of() : source.runs;
    this.ownRun = null;
    this.tick = tick;
    this.parent = unclosed(parent);
  }

  public static Caller callerOf(@Nullable Frame frame) {
    return frame == null ? Caller.NOBODY : frame.caller;
  }

  /** The frame or its nearest ancestor of this type that is not closed. */
  public static <T> @Nullable T nearest(Class<T> type, @Nullable Frame from) {
    Frame frame = unclosed(from);
    while (frame != null && !type.isInstance(frame)) {
      frame = frame.parent();
    }
    return type.cast(frame);
  }

  /** The frame or its nearest ancestor that is not closed. */
  public static @Nullable Frame unclosed(@Nullable Frame from) {
    Frame frame = from;
    while (frame != null && frame.closed) {
      frame = frame.parent;
    }
    return frame;
  }

  public final Caller caller() {
    return caller;
  }

  /** The runs of requests that it is in, innermost first. */
  public final List<RequestRun> runs() {
    return runs;
  }

  /** The tick of a periodic task that it is in. */
  public final @Nullable Tick tick() {
    return tick;
  }

  /** The nearest open frame around it. The chain is shortened, so that tasks cannot grow it. */
  public final @Nullable Frame parent() {
    Frame known = parent;
    Frame open = unclosed(known);
    if (open != known) {
      parent = open;
    }
    return open;
  }

  /** Whether this is inside the other frame or, if that has closed, inside what it handed down. */
  public final boolean isWithin(Frame outer) {
    Frame open = unclosed(outer);
    Frame frame = this;
    while (frame != null && frame != open) {
      frame = frame.parent();
    }
    return frame == open
        && (open == outer || (caller.namesTheSameAs(outer.caller) && runs.containsAll(outer.runs)));
  }

  public final boolean isClosed() {
    return closed;
  }

  /** Makes this the thread's frame. */
  public final void enter() {
    ThreadState here = ThreadState.current();
    enteredOn = here;
    displaced = here.swap(this);
    entered();
  }

  /** Gives the thread its earlier frame back. Does nothing a second time or on another thread. */
  public final void leave() {
    ThreadState here = enteredOn;
    if (here != null && here == ThreadState.current()) {
      here.swap(displaced);
      enteredOn = null;
      displaced = null;
      left();
    }
  }

  /** Unties it from its thread, and returns the frame that it had displaced there. */
  final @Nullable Frame untie() {
    Frame earlier = displaced;
    enteredOn = null;
    displaced = null;
    return earlier;
  }

  public final boolean isEnteredOn(ThreadState thread) {
    return enteredOn == thread;
  }

  /** The failure counts that the calls inside it share. Null leaves that to the frames around. */
  protected @Nullable FailureCounts failureCounts() {
    return null;
  }

  /** Whether the code that opened it is still at work, so that threads it started belong to it. */
  protected boolean isUnderWay() {
    return !closed;
  }

  protected void entered() {}

  protected void left() {}

  /** Gives work that began early a parent from among the frames that were opened since. */
  protected final void moveUnder(Frame descendantOfParent) {
    parent = descendantOfParent;
  }

  protected final void markClosed() {
    closed = true;
  }

  /** Closes it more cheaply, where no other thread needs to see that at once. */
  protected final void markClosedWithoutFence() {
    CLOSED.setRelease(this, true);
  }

  protected final void endRun() {
    if (ownRun != null) {
      ownRun.end();
    }
  }
}
