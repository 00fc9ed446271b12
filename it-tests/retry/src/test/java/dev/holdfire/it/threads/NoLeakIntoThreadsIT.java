package dev.holdfire.it.threads;

import static dev.holdfire.it.harness.Waits.await;
import static dev.holdfire.it.retry.Cases.eachLibrary;
import static dev.holdfire.it.retry.Shop.failLater;
import static dev.holdfire.it.threads.Tenants.within;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Holdfire;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.retry.Cases;
import dev.holdfire.it.retry.Library;
import dev.holdfire.it.retry.Shop;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;

/** A thread that happens to be created inside a scope or an attempt does not stay in it. */
class NoLeakIntoThreadsIT implements AutoCloseable {
  private final Outsider outsider = new Outsider();

  @ForkedTest
  void aPoolsThreadIsNotInTheScopeThatCreatedIt() {
    Tenants tenants = new Tenants();
    eachNewPool(
        (pool, shop) -> {
          Supplier<String> there = () -> Handoff.call(pool, tenants::current);

          assertThat(within(Tenants.ACME, () -> List.of(there.get(), outsider.call(there))))
              .containsExactly(Tenants.ACME, Tenants.NONE);
          assertThat(there.get()).isEqualTo(Tenants.NONE);
        });
  }

  @ForkedTest(bothWays = true)
  void aPoolsThreadIsNotInTheAttemptThatCreatedIt() {
    eachNewPool(
        (pool, shop) -> {
          Supplier<String> write = () -> Handoff.call(pool, shop::orderAnew);

          Library.SPRING_RETRY.fail(
              3,
              () -> failLater(Handoff.call(pool, () -> "starts the thread"), outsider.call(write)));

          assertThat(write.get()).isEqualTo("#4");
        });
  }

  @ForkedTest
  void aTaskThatThrowsLeavesNoScopeToTheThreadThatReplacesItsOwn() {
    Tenants tenants = new Tenants();
    ExecutorService pool =
        Executors.newFixedThreadPool(
            1,
            work -> {
              Thread thread = new Thread(work);
              thread.setUncaughtExceptionHandler((dead, error) -> {});
              return thread;
            });

    try (var unused = Holdfire.scope(Tenants.ACME)) {
      pool.execute(Shop::failLater);

      assertThat(outsider.call(() -> Handoff.call(pool, tenants::current))).isEqualTo(Tenants.NONE);
    } finally {
      pool.shutdown();
    }
  }

  @ForkedTest
  void aPeriodicTaskIsInNoScope() {
    Tenants tenants = new Tenants();
    ScheduledExecutorService scheduler = Executors.newScheduledThreadPool(1);
    Set<String> seen = ConcurrentHashMap.newKeySet();
    CountDownLatch runs = new CountDownLatch(6);
    Runnable task =
        () -> {
          seen.add(tenants.current());
          runs.countDown();
        };

    try (var unused = Holdfire.scope(Tenants.ACME)) {
      var unusedRate = scheduler.scheduleAtFixedRate(task, 0, 1, MILLISECONDS);
      var unusedDelay = scheduler.scheduleWithFixedDelay(task, 0, 1, MILLISECONDS);
      await(runs);
    } finally {
      scheduler.shutdown();
    }

    assertThat(seen).containsExactly(Tenants.NONE);
  }

  @ForkedTest
  void aPlainThreadLeavesAScopeWhenThatCloses() {
    Tenants tenants = new Tenants();
    Holdfire.Scope scope = Holdfire.scope(Tenants.ACME);
    try (Outsider worker = new Outsider()) {
      assertThat(worker.call(tenants::current)).isEqualTo(Tenants.ACME);

      scope.close();

      assertThat(worker.call(tenants::current)).isEqualTo(Tenants.NONE);
    }
  }

  @ForkedTest(bothWays = true)
  void aLongLivedThreadThatAFailedAttemptStartedMayWriteLater() {
    eachLibrary(
        (library, shop) -> {
          List<Outsider> workers = new CopyOnWriteArrayList<>();
          library.fail(2, () -> failLater(workers.add(new Outsider())));

          for (Outsider worker : workers) {
            try (worker) {
              worker.call(shop::orderAnew);
            }
          }

          assertThat(shop.orders.count()).isEqualTo(2);
        });
  }

  @ForkedTest
  void aWorkerThatHelpsWhileItWaitsLendsItsScopeToNobody() {
    Tenants tenants = new Tenants();
    ForkJoinPool pool = new ForkJoinPool(1);

    List<String> seen =
        within(
            Tenants.ACME,
            () ->
                Handoff.call(
                    pool,
                    () -> {
                      ForkJoinTask<String> foreign =
                          outsider.call(() -> pool.submit(tenants::current));
                      ForkJoinTask.helpQuiesce();
                      return List.of(foreign.join(), tenants.current());
                    }));

    assertThat(seen).containsExactly(Tenants.NONE, Tenants.ACME);
    pool.shutdown();
  }

  private static void eachNewPool(Cases.Body<ExecutorService> body) {
    List<ExecutorService> pools =
        List.of(
            Executors.newFixedThreadPool(1),
            Executors.newScheduledThreadPool(1),
            new ForkJoinPool(1));
    try {
      Cases.each(pools, body);
    } finally {
      pools.forEach(ExecutorService::shutdown);
    }
  }

  @Override
  public void close() {
    outsider.close();
  }
}
