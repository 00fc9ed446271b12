package dev.holdfire.benchmarks;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RecursiveTask;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** What the agent adds to a task that has nothing to do with a tool. Scores are for one task. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(ExecutorBenchmark.TASKS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 10, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@Fork(1)
@State(Scope.Benchmark)
public class ExecutorBenchmark {
  static final int TASKS = 1024;

  private final ExecutorService threadPool = Executors.newSingleThreadExecutor();
  private final ExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();
  private final ForkJoinPool forkJoinPool = new ForkJoinPool(1);

  @TearDown
  public void shutDown() {
    threadPool.shutdown();
    scheduler.shutdown();
    forkJoinPool.shutdown();
  }

  @Benchmark
  public void threadPool() throws InterruptedException {
    runTasksOn(threadPool);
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
    CompletableFuture<Integer> last = CompletableFuture.completedFuture(1);
    for (int i = 0; i < TASKS; i++) {
      last = last.thenApplyAsync(value -> value, threadPool);
    }
    return last.join();
  }

  private static void runTasksOn(ExecutorService executor) throws InterruptedException {
    CountDownLatch done = new CountDownLatch(TASKS);
    for (int i = 0; i < TASKS; i++) {
      executor.execute(done::countDown);
    }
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
