package dev.holdfire.agent.integration.host.batch;

import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.frame.RequestFrame;
import dev.holdfire.agent.engine.frame.RequestRun;
import dev.holdfire.agent.engine.retry.RetryLoop;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** One transaction of a step: all of a chunk, or one item of its scan. */
final class Pass implements TransactionSynchronization {
  final StepProgress step;

  /** A retry around the whole job, which is none of Spring Batch's. */
  private final @Nullable RetryLoop outerRetry = RetryLoop.current();

  private @Nullable ChunkProgress chunk;
  private boolean wroteAll;
  private boolean isScan;
  private boolean isEndOfScan;
  private boolean isItemDone;

  private Pass(StepProgress step) {
    this.step = step;
  }

  static Pass begin(Object contribution) {
    Pass pass = new Pass(StepProgress.of(contribution));
    if (TransactionSynchronizationManager.isSynchronizationActive()) {
      TransactionSynchronizationManager.registerSynchronization(pass);
    }
    return pass;
  }

  boolean hasChunk() {
    return chunk != null;
  }

  void takeUp(ChunkProgress taken) {
    chunk = taken;
  }

  ChunkProgress chunk() {
    return Objects.requireNonNull(chunk);
  }

  boolean isScan() {
    return isScan;
  }

  Runnable process(int position) {
    return open(chunk().processRun(position));
  }

  Runnable writeAll() {
    wroteAll = true;
    return open(chunk().writeRun());
  }

  Runnable scan(int position) {
    List<RequestRun> runs = chunk().scanRuns(position);
    Runnable endScan = open(runs.get(0));
    Runnable endItem = open(runs.get(1));
    return () -> {
      endItem.run();
      endScan.run();
    };
  }

  void beginScan(boolean isLastItem) {
    isScan = true;
    isEndOfScan = isLastItem;
  }

  /**
   * The scanned item is written or skipped, and a skip stands though its transaction rolls back.
   */
  void itemDone() {
    isItemDone = true;
  }

  /** Lets Spring Batch's retry around this thread go on after a write, which it will replay. */
  void replayInRetry(boolean rollsBackFirst) {
    RetryLoop retry = RetryLoop.current();
    if (retry != null && retry != outerRetry) {
      retry.replayWrites(rollsBackFirst);
    }
  }

  /** The job keeps the scope, user and requests of whoever launched it. */
  static Runnable open(RequestRun run) {
    return new RequestFrame(Frames.capture(), run).open();
  }

  @Override
  public void afterCompletion(int status) {
    if (chunk != null) {
      boolean stands = status == STATUS_COMMITTED || isItemDone;
      if (stands && isScan) {
        chunk.scanCommitted();
      }
      step.passEnded(chunk, stands && (wroteAll || !isScan || isEndOfScan));
    }
  }
}
