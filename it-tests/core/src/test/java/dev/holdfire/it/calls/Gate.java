package dev.holdfire.it.calls;

import dev.holdfire.it.harness.Waits;
import java.util.concurrent.CountDownLatch;

/** Keeps threads inside a tool until the test lets them go. */
public final class Gate {
  private final CountDownLatch arrivals;
  private final CountDownLatch opened = new CountDownLatch(1);

  public Gate(int threads) {
    arrivals = new CountDownLatch(threads);
  }

  public void pass() {
    arrivals.countDown();
    Waits.await(opened);
  }

  public void awaitArrivals() {
    Waits.await(arrivals);
  }

  public void open() {
    opened.countDown();
  }
}
