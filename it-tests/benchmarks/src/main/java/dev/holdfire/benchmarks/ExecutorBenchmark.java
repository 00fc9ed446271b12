package dev.holdfire.benchmarks;

import dev.holdfire.Holdfire;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RecursiveTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * What the agent adds to a task that has nothing to do with a tool. Scores are for one task. A
 * worker is held until all its tasks are queued, or the score would tell how often it fell asleep.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(ExecutorBenchmark.TASKS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 150, time = 10, timeUnit = TimeUnit.MILLISECONDS)
@Fork(1)
@State(Scope.Benchmark)
@SuppressWarnings("try")
public class ExecutorBenchmark {
  static final int TASKS = 8192;

  private final ExecutorService threadPool = Executors.newSingleThreadExecutor();
  private final ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();
  private final ForkJoinPool forkJoinPool = new ForkJoinPool(1);

  private final CompletableFuture<Integer> neverComplete = new CompletableFuture<>();

  /**
   * As while a tool is at work elsewhere: a stage and a timer that Holdfire follows are waiting.
   */
  @Setup
  public void leaveFollowedWork() {
    try (var unused = Holdfire.scope("tenant")) {
      var unusedStage = neverComplete.thenApply(value -> value);
      var unusedTimer = scheduler.schedule(() -> {}, 1, TimeUnit.DAYS);
    }
  }

  @TearDown
  public void shutDown() {
    threadPool.shutdown();
    scheduler.shutdownNow();
    forkJoinPool.shutdown();
  }

  @Benchmark
  public void threadPool() throws InterruptedException {
    runTasksOn(threadPool);
  }

  @Benchmark
  public void threadPoolInScope() throws InterruptedException {
    try (var unused = Holdfire.scope("tenant")) {
      runTasksOn(threadPool);
    }
  }

  @Benchmark
  public int futureStageInScope() {
    try (var unused = Holdfire.scope("tenant")) {
      return futureStage();
    }
  }

  @Benchmark
  public void scheduler() throws InterruptedException {
    runTasksOn(scheduler);
  }

  @Benchmark
  public void forkJoinSubmission() throws InterruptedException {
    runTasksOn(forkJoinPool);
  }

  @Benchmark
  public int forkAndJoin() {
    return forkJoinPool.invoke(new Count(TASKS));
  }

  @Benchmark
  public int futureStage() {
    CompletableFuture<Integer> first = new CompletableFuture<>();
    CompletableFuture<Integer> last = first;
    for (int i = 0; i < TASKS; i++) {
      last = last.thenApply(value -> value);
    }
    first.complete(1);
    return last.join();
  }

  @Benchmark
  public int asyncFutureStage() {
    CompletableFuture<Integer> first = new CompletableFuture<>();
    CompletableFuture<Integer> last = first;
    for (int i = 0; i < TASKS; i++) {
      last = last.thenApplyAsync(value -> value, threadPool);
    }
    first.complete(1);
    return last.join();
  }

  private static void runTasksOn(ExecutorService executor) throws InterruptedException {
    Semaphore queued = new Semaphore(0);
    executor.execute(queued::acquireUninterruptibly);
    CountDownLatch done = new CountDownLatch(TASKS);
    for (int i = 0; i < TASKS; i++) {
      executor.execute(done::countDown);
    }
    queued.release();
    done.await();
  }

  /** Counts by halving, with one task for each unit. */
  private static final class Count extends RecursiveTask<Integer> {
    private final int units;

    Count(int units) {
      this.units = units;
    }

    @Override
    protected Integer compute() {
      return count(units);
    }

    private static int count(int units) {
      if (units == 1) {
        return 1;
      }
      Count half = new Count(units / 2);
      half.fork();
      return count(units - units / 2) + half.join();
    }
  }
}
