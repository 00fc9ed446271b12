package dev.holdfire.agent.integration.host.batch;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.frame.RequestRun;
import dev.holdfire.agent.heap.WeakIdentityMap;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;
import org.springframework.core.retry.Retryable;

/** One pass of Spring Batch 6's step. A pass that reads begins a chunk, and any other scans it. */
final class ChunkStepAdvice {
  /** A processor may run on another thread, and has only the contribution to find its pass by. */
  private static final WeakIdentityMap<Object, ChunkStepAdvice> BY_CONTRIBUTION =
      new WeakIdentityMap<>();

  private static final ThreadLocal<@Nullable ChunkStepAdvice> CURRENT = new ThreadLocal<>();

  private final Pass pass;
  private int scanned;

  private ChunkStepAdvice(Pass pass) {
    this.pass = pass;
  }

  @Advice.OnMethodEnter(inline = false)
  static Runnable enter(@Advice.Argument(1) Object contribution) {
    ChunkStepAdvice here = new ChunkStepAdvice(Pass.begin(contribution));
    BY_CONTRIBUTION.put(contribution, here);
    Runnable leave = here.enterThread();
    return () -> {
      leave.run();
      BY_CONTRIBUTION.remove(contribution);
    };
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  static void exit(@Advice.Enter @Nullable Runnable end) {
    if (end != null) {
      end.run();
    }
  }

  /** Makes each attempt a new run of the request that surrounds the retry. */
  static Retryable<?> retried(Retryable<?> operation, Object step) {
    ChunkStepAdvice here = CURRENT.get();
    Frame frame = Frames.current();
    if (here == null || frame == null || frame.runs().isEmpty()) {
      return operation;
    }
    RequestRun first = frame.runs().get(0);
    return new Retryable<@Nullable Object>() {
      // NullAway does not read the nullness of a type argument.
      @SuppressWarnings("NullAway")
      @Override
      public @Nullable Object execute() throws Throwable {
        here.pass.replayInRetry(false);
        Runnable end = Pass.open(here.pass.chunk().watch(first.again()));
        try {
          return operation.execute();
        } finally {
          end.run();
        }
      }

      @Override
      public String getName() {
        return operation.getName();
      }
    };
  }

  private Runnable enterThread() {
    ChunkStepAdvice outer = CURRENT.get();
    CURRENT.set(this);
    return () -> CURRENT.set(outer);
  }

  static final class Read {
    private Read() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.Return @Nullable Object item) {
      ChunkStepAdvice here = CURRENT.get();
      if (here != null && item != null) {
        if (!here.pass.hasChunk()) {
          here.pass.takeUp(here.pass.step.nextChunk());
        }
        here.pass.chunk().read(item);
      }
    }
  }

  static final class Processing {
    private final ChunkProgress chunk;
    private final int position;
    private final Runnable leave;
    private final Runnable end;

    private Processing(ChunkStepAdvice here, Object item) {
      chunk = here.pass.chunk();
      position = here.pass.isScan() ? here.scanned : chunk.take(item);
      leave = here.enterThread();
      end = here.pass.process(position);
    }

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter(
        @Advice.Argument(0) Object item, @Advice.Argument(1) Object contribution) {
      ChunkStepAdvice here = BY_CONTRIBUTION.get(contribution);
      return here == null ? null : new Processing(here, item);
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Enter @Nullable Object begun, @Advice.Return @Nullable Object output) {
      if (begun instanceof Processing processing) {
        processing.end.run();
        processing.leave.run();
        if (output != null) {
          processing.chunk.willWrite(processing.position);
        }
      }
    }
  }

  static final class Write {
    private Write() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Runnable enter() {
      ChunkStepAdvice here = CURRENT.get();
      return here == null || !here.pass.hasChunk() ? null : here.pass.writeAll();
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
    static @Nullable Runnable enter() {
      ChunkStepAdvice here = CURRENT.get();
      if (here == null) {
        return null;
      }
      ChunkProgress chunk = here.pass.step.latestChunk();
      here.pass.takeUp(chunk);
      here.scanned = chunk.nextToScan();
      Runnable end = here.pass.scan(here.scanned);
      here.pass.beginScan(chunk.isScannedToItsEnd());
      return end;
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(
        @Advice.Enter @Nullable Runnable end, @Advice.Thrown @Nullable Throwable error) {
      ChunkStepAdvice here = CURRENT.get();
      if (end != null && here != null) {
        end.run();
        if (error == null) {
          here.pass.itemDone();
        }
      }
    }
  }
}
