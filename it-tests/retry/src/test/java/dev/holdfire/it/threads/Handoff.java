package dev.holdfire.it.threads;

import static dev.holdfire.it.harness.Waits.await;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.runAsync;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.retry.Cases;
import dev.holdfire.it.retry.Library;
import dev.holdfire.it.retry.Shop;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One way to get work onto another thread. */
record Handoff(String name, Executor executor) {
  /** Runs the work on another thread, and returns or throws as it did. */
  <T> T call(Supplier<T> work) {
    Thread caller = Thread.currentThread();
    return call(
        executor,
        () -> {
          assertThat(Thread.currentThread()).isNotSameAs(caller);
          return work.get();
        });
  }

  static <T> T call(Executor executor, Supplier<T> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    executor.execute(
        () -> {
          try {
            result.complete(work.get());
          } catch (RuntimeException | AssertionError e) {
            result.completeExceptionally(e);
          }
        });
    return Library.resultOf(result);
  }

  /** The pools' threads are started beforehand, so that they can inherit nothing from a case. */
  static void eachHandoff(Cases.Body<Handoff> body) {
    ExecutorService pool = Executors.newFixedThreadPool(1);
    ScheduledExecutorService scheduler = Executors.newScheduledThreadPool(1);
    ForkJoinPool forkJoin = new ForkJoinPool(1);
    List<ExecutorService> pools = List.of(pool, scheduler, forkJoin);
    try (Outsider outsider = new Outsider()) {
      pools.forEach(started -> call(started, () -> "started"));
      call(ForkJoinPool.commonPool(), () -> "started");
      Cases.each(
          Stream.of(pools(pool, scheduler, forkJoin), stages(pool, outsider), threads(pool))
              .flatMap(List::stream)
              .toList(),
          body);
    } finally {
      pools.forEach(ExecutorService::shutdownNow);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The work reports its own result.
  private static List<Handoff> pools(
      ExecutorService pool, ScheduledExecutorService scheduler, ForkJoinPool forkJoin) {
    return List.of(
        new Handoff("execute", pool),
        new Handoff("submit", pool::submit),
        new Handoff("invokeAll", work -> invokeAll(pool, work)),
        new Handoff(
            "completion service", work -> new ExecutorCompletionService<>(pool).submit(work, null)),
        new Handoff("two pools in turn", work -> scheduler.execute(() -> pool.execute(work))),
        new Handoff("scheduler's execute", scheduler),
        new Handoff("schedule a runnable", work -> scheduler.schedule(work, 1, MILLISECONDS)),
        new Handoff(
            "schedule a callable",
            work -> scheduler.schedule(Executors.callable(work), 1, MILLISECONDS)),
        new Handoff("fork/join execute", forkJoin),
        new Handoff("fork/join submit", work -> forkJoin.submit(Executors.callable(work))),
        new Handoff(
            "fork inside a task", work -> forkJoin.execute(() -> ForkJoinTask.adapt(work).fork())),
        new Handoff("fork into the common pool", work -> ForkJoinTask.adapt(work).fork()),
        new Handoff("parallel stream", Handoff::inParallelStream));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The work reports its own result.
  private static List<Handoff> stages(Executor pool, Outsider outsider) {
    BiFunction<String, BiConsumer<CompletableFuture<String>, Runnable>, Handoff> stage =
        (name, attach) ->
            new Handoff(
                name,
                work -> {
                  CompletableFuture<String> source = new CompletableFuture<>();
                  attach.accept(source, work);
                  outsider.call(() -> source.complete("done"));
                });
    return List.of(
        new Handoff("runAsync", CompletableFuture::runAsync),
        new Handoff("runAsync on a pool", work -> runAsync(work, pool)),
        new Handoff("delayed executor", CompletableFuture.delayedExecutor(1, MILLISECONDS, pool)),
        stage.apply("thenRun", CompletableFuture::thenRun),
        stage.apply("thenRunAsync", CompletableFuture::thenRunAsync),
        stage.apply(
            "thenAcceptAsync on a pool",
            (source, work) -> source.thenAcceptAsync(value -> work.run(), pool)),
        stage.apply("thenApply", (source, work) -> source.thenApply(value -> ran(work))),
        stage.apply(
            "thenCompose",
            (source, work) -> source.thenCompose(value -> completedFuture(ran(work)))),
        stage.apply(
            "thenCombine",
            (source, work) -> completedFuture(1).thenCombine(source, (a, b) -> ran(work))),
        stage.apply(
            "runAfterEither",
            (source, work) -> new CompletableFuture<>().runAfterEither(source, work)),
        stage.apply("allOf", (source, work) -> CompletableFuture.allOf(source).thenRun(work)),
        stage.apply(
            "whenComplete", (source, work) -> source.whenComplete((value, error) -> work.run())),
        stage.apply("handle", (source, work) -> source.handle((value, error) -> ran(work))),
        stage.apply(
            "exceptionally",
            (source, work) -> source.thenApply(Shop::failLater).exceptionally(error -> ran(work))));
  }

  private static List<Handoff> threads(Executor pool) {
    List<Handoff> threads = new ArrayList<>();
    threads.add(new Handoff("new thread", work -> new Thread(work).start()));
    threads.add(
        new Handoff(
            "thread subclass",
            work ->
                new Thread() {
                  @Override
                  public void run() {
                    work.run();
                  }
                }.start()));
    threads.add(
        new Handoff(
            "a thread's pooled task", work -> new Thread(() -> pool.execute(work)).start()));
    if (Runtime.version().feature() >= 21) {
      threads.add(
          new Handoff(
              "virtual thread that parks",
              work ->
                  invoke(
                      Thread.class,
                      "startVirtualThread",
                      () -> {
                        LockSupport.parkNanos(1_000_000);
                        work.run();
                      })));
      threads.add(new Handoff("virtual thread executor", Handoff::onVirtualExecutor));
    }
    return threads;
  }

  private static void invoke(Class<?> type, String method, Runnable work) {
    try {
      type.getMethod(method, Runnable.class).invoke(null, work);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(method, e);
    }
  }

  private static void onVirtualExecutor(Runnable work) {
    try {
      var executor =
          (ExecutorService)
              Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
      executor.execute(work);
      executor.shutdown();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("no virtual threads", e);
    }
  }

  private static void invokeAll(ExecutorService pool, Runnable work) {
    try {
      pool.invokeAll(List.of(Executors.callable(work)));
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** The caller takes part in a parallel stream, so it is held until a worker has done the work. */
  private static void inParallelStream(Runnable work) {
    Thread caller = Thread.currentThread();
    AtomicBoolean taken = new AtomicBoolean();
    CountDownLatch done = new CountDownLatch(1);
    IntStream.range(0, 2)
        .parallel()
        .forEach(
            element -> {
              if (Thread.currentThread() == caller) {
                await(done);
              } else if (!taken.getAndSet(true)) {
                work.run();
                done.countDown();
              }
            });
  }

  private static String ran(Runnable work) {
    work.run();
    return "ran";
  }

  @Override
  public String toString() {
    return name;
  }
}
