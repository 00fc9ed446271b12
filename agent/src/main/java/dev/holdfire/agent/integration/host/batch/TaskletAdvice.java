package dev.holdfire.agent.integration.host.batch;

import dev.holdfire.agent.heap.WeakIdentityMap;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** One pass of a chunk's tasklet. A chunk keeps its context until it is complete, on any thread. */
final class TaskletAdvice {
  private static final WeakIdentityMap<Object, ChunkProgress> BY_CONTEXT = new WeakIdentityMap<>();
  private static final ThreadLocal<@Nullable TaskletAdvice> CURRENT = new ThreadLocal<>();

  private final Pass pass;
  private int[] positions = {};
  private int itemsTaken;
  private int scanned;

  private TaskletAdvice(Pass pass) {
    this.pass = pass;
  }

  @Advice.OnMethodEnter(inline = false)
  static Runnable enter(
      @Advice.Argument(0) Object contribution, @Advice.Argument(1) Object context) {
    Pass pass = Pass.begin(contribution);
    pass.takeUp(BY_CONTEXT.computeIfAbsent(context, pass.step::nextChunk));
    TaskletAdvice outer = CURRENT.get();
    CURRENT.set(new TaskletAdvice(pass));
    return () -> CURRENT.set(outer);
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  static void exit(@Advice.Enter @Nullable Runnable end) {
    if (end != null) {
      end.run();
    }
  }

  static void nextItem(Object processor) {
    TaskletAdvice here = CURRENT.get();
    if (here != null) {
      here.itemsTaken++;
    }
  }

  static final class Transform {
    private Transform() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.Argument(1) Iterable<?> inputs) {
      TaskletAdvice here = CURRENT.get();
      if (here != null) {
        here.positions = here.pass.chunk().positionsOf(inputs);
        here.itemsTaken = 0;
      }
    }
  }

  static final class Processing {
    private Processing() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Runnable enter() {
      TaskletAdvice here = CURRENT.get();
      // A subclass may process its items in a loop of its own.
      if (here == null || here.itemsTaken == 0 || here.itemsTaken > here.positions.length) {
        return null;
      }
      here.pass.replayInRetry(true);
      return here.pass.process(here.positions[here.itemsTaken - 1]);
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Enter @Nullable Runnable end) {
      if (end != null) {
        end.run();
      }
    }
  }

  static final class Scan {
    private Scan() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.Argument(1) Iterable<?> inputs) {
      TaskletAdvice here = CURRENT.get();
      if (here != null) {
        int[] left = here.pass.chunk().positionsOf(inputs);
        here.scanned = left.length == 0 ? 0 : left[0];
        here.pass.beginScan(left.length <= 1);
      }
    }
  }

  static final class Write {
    private Write() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Runnable enter() {
      TaskletAdvice here = CURRENT.get();
      if (here == null) {
        return null;
      }
      here.pass.replayInRetry(true);
      return here.pass.isScan() ? here.pass.scan(here.scanned) : here.pass.writeAll();
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Enter @Nullable Runnable end) {
      if (end != null) {
        end.run();
      }
    }
  }
}
