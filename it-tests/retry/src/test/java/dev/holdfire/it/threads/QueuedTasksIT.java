package dev.holdfire.it.threads;

import static dev.holdfire.it.harness.Waits.await;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.Holdfire;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import java.lang.ref.WeakReference;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;

/** Tasks that wait in a pool's queue stay the application's own objects, each with its scope. */
class QueuedTasksIT {
  private final BlockingQueue<String> seen = new LinkedBlockingQueue<>();

  @ForkedTest
  void oneTaskObjectRunsOnceInEachSubmittersScope() throws InterruptedException {
    Runnable task = reportingTask();
    HeldPool pool = new HeldPool(new LinkedBlockingQueue<>());

    pool.execute(task);
    pool.executeFor(Tenants.ACME, task);
    pool.execute(task);
    pool.executeFor(Tenants.GLOBEX, task);
    pool.finish();

    assertThat(seen).containsExactly(Tenants.NONE, Tenants.ACME, Tenants.NONE, Tenants.GLOBEX);
  }

  @ForkedTest
  void aRemovedSubmissionLeavesNoScopeToTheNext() throws InterruptedException {
    Runnable task = reportingTask();
    HeldPool pool = new HeldPool(new LinkedBlockingQueue<>());

    pool.executeFor(Tenants.ACME, task);
    assertThat(pool.remove(task)).isTrue();
    pool.executeFor(Tenants.GLOBEX, task);
    pool.finish();

    assertThat(seen).containsExactly(Tenants.GLOBEX);
  }

  @ForkedTest
  void aRejectedSubmissionLeavesNoScopeToTheNext() throws InterruptedException {
    Runnable task = reportingTask();
    HeldPool pool = new HeldPool(new ArrayBlockingQueue<>(1));
    pool.execute(() -> {});

    assertThatThrownBy(() -> pool.executeFor(Tenants.ACME, task))
        .isInstanceOf(RejectedExecutionException.class);
    pool.getQueue().clear();
    pool.executeFor(Tenants.GLOBEX, task);
    pool.finish();

    assertThat(seen).containsExactly(Tenants.GLOBEX);
  }

  @ForkedTest
  void oneTaskObjectInTwoPoolsKeepsAScopeForEach() throws InterruptedException {
    Runnable task = reportingTask();
    HeldPool slow = new HeldPool(new LinkedBlockingQueue<>());
    HeldPool fast = new HeldPool(new LinkedBlockingQueue<>());

    slow.executeFor(Tenants.ACME, task);
    fast.executeFor(Tenants.GLOBEX, task);
    fast.finish();
    slow.finish();

    assertThat(seen).containsExactly(Tenants.GLOBEX, Tenants.ACME);
  }

  @ForkedTest
  void aPriorityQueueStillOrdersTasksAndEachKeepsItsScope() throws InterruptedException {
    Runnable task = reportingTask();
    HeldPool pool = new HeldPool(new PriorityBlockingQueue<>());

    pool.executeFor(Tenants.ACME, new Ranked(3, task));
    pool.execute(new Ranked(2, task));
    pool.executeFor(Tenants.GLOBEX, new Ranked(1, task));
    pool.finish();

    assertThat(seen).containsExactly(Tenants.GLOBEX, Tenants.NONE, Tenants.ACME);
  }

  @ForkedTest(bothWays = true)
  void theQueueHoldsTheVeryObjectsThatWereSubmitted() throws InterruptedException {
    Runnable task = () -> seen.add("ran");
    HeldPool pool = new HeldPool(new LinkedBlockingQueue<>());

    pool.executeFor(Tenants.ACME, task);

    assertThat(pool.getQueue()).singleElement().isSameAs(task);
    assertThat(pool.remove(task)).isTrue();
    pool.finish();
    assertThat(seen).isEmpty();
  }

  @ForkedTest(bothWays = true)
  void aTaskThatNeverRanIsNotKeptAlive() throws InterruptedException {
    HeldPool pool = new HeldPool(new LinkedBlockingQueue<>());
    pool.executeFor(Tenants.ACME, new Ranked(1, () -> {}));
    WeakReference<Runnable> task = new WeakReference<>(pool.getQueue().remove());

    Waits.collectUntil(() -> task.get() == null);

    assertThat(task.get()).isNull();
    pool.finish();
  }

  @ForkedTest
  void aDiscardedSubmissionLeavesNoScopeToTheNext() throws InterruptedException {
    Runnable task = reportingTask();
    HeldPool pool = new HeldPool(new ArrayBlockingQueue<>(1));
    pool.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardOldestPolicy());

    pool.executeFor(Tenants.ACME, task);
    pool.executeFor(Tenants.GLOBEX, task);
    pool.finish();

    assertThat(seen).containsExactly(Tenants.GLOBEX);
  }

  @ForkedTest
  void aTaskThatTheRejectionHandlerQueuesKeepsItsScope() throws InterruptedException {
    Runnable shared = reportingTask();
    HeldPool pool = new HeldPool(new RefusingQueue());
    pool.setRejectedExecutionHandler((task, full) -> ((RefusingQueue) full.getQueue()).force(task));

    pool.executeFor(Tenants.ACME, new FutureTask<>(shared, null));
    pool.executeFor(Tenants.GLOBEX, shared);
    pool.execute(shared);
    pool.executeFor(Tenants.ACME, shared);
    pool.finish();

    assertThat(seen).containsExactly(Tenants.ACME, Tenants.GLOBEX, Tenants.NONE, Tenants.ACME);
  }

  @ForkedTest
  void aTaskThatIsQueuedAfterTheHandlerThrewKeepsItsScope() throws InterruptedException {
    Runnable task = reportingTask();
    RefusingQueue queue = new RefusingQueue();
    HeldPool pool = new HeldPool(queue);

    assertThatThrownBy(() -> pool.executeFor(Tenants.ACME, task))
        .isInstanceOf(RejectedExecutionException.class);
    assertThatThrownBy(() -> pool.executeFor(Tenants.GLOBEX, task))
        .isInstanceOf(RejectedExecutionException.class);
    queue.force(task);
    pool.finish();

    assertThat(seen).containsExactly(Tenants.GLOBEX);
  }

  @ForkedTest
  void aTaskThatAWorkerTakesFromTheHandlerKeepsItsScope() throws InterruptedException {
    HeldPool pool = new HeldPool(new SynchronousQueue<>());
    pool.setRejectedExecutionHandler(
        (task, full) -> {
          pool.release.countDown();
          Waits.until(() -> full.getQueue().offer(task));
          Waits.until(() -> !seen.isEmpty());
        });

    pool.executeFor(Tenants.ACME, reportingTask());
    pool.finish();

    assertThat(seen).containsExactly(Tenants.ACME);
  }

  @ForkedTest
  void aFutureThatTheHandlerGivesToAnotherPoolKeepsItsScope() throws InterruptedException {
    HeldPool spare = new HeldPool(new LinkedBlockingQueue<>());
    HeldPool pool = new HeldPool(new RefusingQueue());
    pool.setRejectedExecutionHandler((task, full) -> spare.execute(task));

    pool.executeFor(Tenants.ACME, new FutureTask<>(reportingTask(), null));
    pool.finish();
    spare.finish();

    assertThat(seen).containsExactly(Tenants.ACME);
  }

  private Runnable reportingTask() {
    Tenants tenants = new Tenants();
    return () -> seen.add(tenants.current());
  }

  private record Ranked(int rank, Runnable work) implements Runnable, Comparable<Ranked> {
    @Override
    public void run() {
      work.run();
    }

    @Override
    public int compareTo(Ranked other) {
      return Integer.compare(rank, other.rank);
    }
  }

  /** Says that it is full, as the queues do that make a pool grow before its tasks wait. */
  private static final class RefusingQueue extends LinkedBlockingQueue<Runnable> {
    @Override
    public boolean offer(Runnable task) {
      return false;
    }

    void force(Runnable task) {
      super.offer(task);
    }
  }

  /** A pool whose one thread is busy until {@link #finish}. */
  private static final class HeldPool extends ThreadPoolExecutor {
    private final CountDownLatch release = new CountDownLatch(1);

    HeldPool(BlockingQueue<Runnable> queue) {
      super(1, 1, 0, SECONDS, queue);
      execute(() -> await(release));
    }

    void executeFor(String tenant, Runnable task) {
      try (var unused = Holdfire.scope(tenant)) {
        execute(task);
      }
    }

    void finish() throws InterruptedException {
      release.countDown();
      shutdown();
      assertThat(awaitTermination(60, SECONDS)).isTrue();
    }
  }
}
