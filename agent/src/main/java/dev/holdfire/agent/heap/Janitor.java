package dev.holdfire.agent.heap;

import dev.holdfire.agent.log.Log;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The one thread that cleans up after collected objects and expired records. */
public final class Janitor {
  private static final Duration ROUND = Duration.ofSeconds(1);
  private static final ReferenceQueue<Object> COLLECTED = new ReferenceQueue<>();
  private static final List<Runnable> CHORES = new CopyOnWriteArrayList<>();

  static {
    AgentThreads.create("janitor", Janitor::work).start();
  }

  private Janitor() {}

  public static void everySecond(Runnable chore) {
    CHORES.add(chore);
  }

  private static void work() {
    long lastRound = System.nanoTime();
    while (true) {
      try {
        if (COLLECTED.remove(ROUND.toMillis()) instanceof Watch<?> watch) {
          watch.collected();
        }
        if (System.nanoTime() - lastRound >= ROUND.toNanos()) {
          lastRound = System.nanoTime();
          CHORES.forEach(Runnable::run);
        }
      } catch (InterruptedException notOurs) {
        // Some applications interrupt every thread; this one ends only with the JVM.
      } catch (Throwable fault) {
        Log.fault("A clean-up step failed", fault);
      }
    }
  }

  /** A weak reference that is told when its object is gone, if it is itself still reachable. */
  public abstract static class Watch<T> extends WeakReference<T> {
    protected Watch(T watched) {
      super(watched, COLLECTED);
    }

    protected abstract void collected();
  }
}
