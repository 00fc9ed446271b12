package dev.holdfire.benchmarks;

import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.groups.MultiOnItem;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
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
import reactor.util.retry.Retry;

/** What the agent adds to pipelines with no tool in them. Scores are for one item. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(ReactiveBenchmark.ITEMS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 150, time = 10, timeUnit = TimeUnit.MILLISECONDS)
@Fork(1)
public class ReactiveBenchmark {
  static final int ITEMS = 1024;

  @Benchmark
  public Integer reactor() {
    return flux().blockLast();
  }

  @Benchmark
  public Integer reactorScheduled() {
    // With room for every item, the two threads do not wake each other over and over.
    return flux().publishOn(Schedulers.parallel(), ITEMS).blockLast();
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
  public Integer reactorRetryWhenForEachItem() {
    return Flux.range(0, ITEMS).concatMap(item -> mono(item).retryWhen(Retry.max(2))).blockLast();
  }

  @Benchmark
  public Integer reactorFailingOnce() {
    return Flux.range(0, ITEMS).concatMap(item -> failingOnce(item).retry(2)).blockLast();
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
  public Integer rxJavaRetryForEachItem() {
    return Flowable.range(0, ITEMS).concatMapSingle(item -> single(item).retry(2)).blockingLast();
  }

  @Benchmark
  public Integer mutiny() {
    return multi().collect().last().await().indefinitely();
  }

  @Benchmark
  public Integer mutinyUnderRetry() {
    return multi().onFailure().retry().atMost(2).collect().last().await().indefinitely();
  }

  @Benchmark
  public Integer mutinyRetryForEachItem() {
    return range()
        .transformToUniAndConcatenate(item -> uni(item).onFailure().retry().atMost(2))
        .collect()
        .last()
        .await()
        .indefinitely();
  }

  private static Mono<Integer> mono(int item) {
    return Mono.fromSupplier(() -> item).map(value -> value + 1);
  }

  private static Mono<Integer> failingOnce(int item) {
    AtomicBoolean hasFailed = new AtomicBoolean();
    return Mono.defer(
        () -> hasFailed.getAndSet(true) ? mono(item) : Mono.error(new IOException("Busy")));
  }

  private static Flux<Integer> flux() {
    return Flux.range(0, ITEMS).concatMap(ReactiveBenchmark::mono);
  }

  private static Single<Integer> single(int item) {
    return Single.fromSupplier(() -> item).map(value -> value + 1);
  }

  private static Flowable<Integer> flowable() {
    return Flowable.range(0, ITEMS).concatMapSingle(ReactiveBenchmark::single);
  }

  private static Uni<Integer> uni(int item) {
    return Uni.createFrom().item(() -> item).map(value -> value + 1);
  }

  private static MultiOnItem<Integer> range() {
    return Multi.createFrom().range(0, ITEMS).onItem();
  }

  private static Multi<Integer> multi() {
    return range().transformToUniAndConcatenate(ReactiveBenchmark::uni);
  }
}
