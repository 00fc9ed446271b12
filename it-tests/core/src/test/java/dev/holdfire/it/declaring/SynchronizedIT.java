package dev.holdfire.it.declaring;

import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.it.calls.Gate;
import dev.holdfire.it.calls.ToolCase;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;

class SynchronizedIT extends ToolCase {
  private final Gate gate = new Gate(1);

  @Mutating
  synchronized String book(String seat) {
    return bookHolding(this, seat);
  }

  @Mutating
  static synchronized String bookStatically(@Incidental SynchronizedIT test, String seat) {
    return test.bookHolding(SynchronizedIT.class, seat);
  }

  @ForkedTest(bothWays = true)
  void aSynchronizedMethodIsAToolAndReleasesItsMonitor() {
    assertWrite(this::book);
    assertWrite(seat -> bookStatically(this, seat));
    assertThat(Thread.holdsLock(this)).isFalse();
    assertThat(Thread.holdsLock(SynchronizedIT.class)).isFalse();
  }

  @ForkedTest
  void aTwinIsRefusedAtOnceInsteadOfQueueing() throws InterruptedException {
    assertThat(secondCallWhileTheFirstRuns(this::book, title)).isEqualTo(Thread.State.TERMINATED);
    assertThat(far.count()).isEqualTo(1);
  }

  @ForkedTest
  void soIsATwinOfAStaticOne() throws InterruptedException {
    assertThat(secondCallWhileTheFirstRuns(seat -> bookStatically(this, seat), title))
        .isEqualTo(Thread.State.TERMINATED);
    assertThat(far.count()).isEqualTo(1);
  }

  @ForkedTest(bothWays = true)
  void anotherCallStillWaitsForTheMonitor() throws InterruptedException {
    assertThat(secondCallWhileTheFirstRuns(this::book, unique())).isEqualTo(Thread.State.BLOCKED);
    assertThat(far.count()).isEqualTo(2);
  }

  @ForkedTest(bothWays = true)
  void aSerializableToolKeepsItsDefaultSerialVersion() {
    assertThat(ObjectStreamClass.lookup(Cart.class).getSerialVersionUID())
        .isEqualTo(-5760148950122984281L);
  }

  /** The state that the second caller comes to while the first is inside the tool. */
  private Thread.State secondCallWhileTheFirstRuns(UnaryOperator<String> tool, String seat)
      throws InterruptedException {
    AtomicReference<Thread> holder = new AtomicReference<>();
    CompletableFuture<String> first =
        onAnotherThread(
            () -> {
              holder.set(Thread.currentThread());
              return tool.apply(title);
            });
    gate.awaitArrivals();
    Thread second = new Thread(new FutureTask<>(() -> tool.apply(seat)));
    second.start();
    Waits.until(() -> !second.isAlive() || waitsFor(second, holder.get()));
    Thread.State state = second.getState();
    gate.open();
    first.join();
    second.join();
    return state;
  }

  private static boolean waitsFor(Thread waiter, Thread holder) {
    ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(waiter.getId());
    return info != null && info.getLockOwnerId() == holder.getId();
  }

  private String bookHolding(Object monitor, String seat) {
    assertThat(Thread.holdsLock(monitor)).isTrue();
    if (seat.equals(title)) {
      gate.pass();
    }
    return far.send(seat);
  }

  /** Sessions that were stored without the agent must still be readable under it. */
  static final class Cart implements Serializable {
    @Mutating
    public synchronized void checkOut() {}
  }
}
