package dev.holdfire.benchmarks;

import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Warmup;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** What the agent adds to pipelines with no tool in them. Scores are for one item. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(ReactiveBenchmark.ITEMS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 10, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@Fork(1)
public class ReactiveBenchmark {
  static final int ITEMS = 1024;

  @Benchmark
  public Integer reactor() {
    return flux().blockLast();
  }

  @Benchmark
  public Integer reactorScheduled() {
    return flux().publishOn(Schedulers.parallel()).blockLast();
  }

  @Benchmark
  public Integer reactorUnderRetry() {
    return flux().retry(2).blockLast();
  }

  @Benchmark
  public Integer reactorRetryForEachItem() {
    return Flux.range(0, ITEMS).concatMap(item -> mono(item).retry(2)).blockLast();
  }

  @Benchmark
  public Integer rxJava() {
    return flowable().blockingLast();
  }

  @Benchmark
  public Integer rxJavaUnderRetry() {
    return flowable().retry(2).blockingLast();
  }

  @Benchmark
  public Integer mutiny() {
    return multi().collect().last().await().indefinitely();
  }

  @Benchmark
  public Integer mutinyUnderRetry() {
    return multi().onFailure().retry().atMost(2).collect().last().await().indefinitely();
  }

  private static Mono<Integer> mono(int item) {
    return Mono.fromSupplier(() -> item).map(value -> value + 1);
  }

  private static Flux<Integer> flux() {
    return Flux.range(0, ITEMS).concatMap(ReactiveBenchmark::mono);
  }

  private static Flowable<Integer> flowable() {
    return Flowable.range(0, ITEMS)
        .concatMapSingle(item -> Single.fromSupplier(() -> item).map(value -> value + 1));
  }

  private static Multi<Integer> multi() {
    return Multi.createFrom()
        .range(0, ITEMS)
        .onItem()
        .transformToUniAndConcatenate(
            item -> Uni.createFrom().item(() -> item).map(value -> value + 1));
  }
}
