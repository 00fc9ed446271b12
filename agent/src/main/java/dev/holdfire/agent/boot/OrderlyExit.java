package dev.holdfire.agent.boot;

import dev.holdfire.agent.heap.AgentThreads;
import dev.holdfire.agent.heap.AtExit;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.log.Log;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Lets the engine put a shared ledger in order as the JVM exits, for a limited time. */
final class OrderlyExit {
  private static final Duration LIMIT = Duration.ofMillis(1_800);

  private OrderlyExit() {}

  static void install(Runnable leave) {
    AtExit.LEDGER.run(() -> runBriefly(leave));
  }

  private static void runBriefly(Runnable leave) {
    // On another thread, since a store that has gone silent cannot be hurried.
    FutureTask<Boolean> leaving = new FutureTask<>(leave, true);
    AgentThreads.create("exit", leaving).start();
    // This may be the application's thread that called exit.
    Thread.interrupted();
    try {
      leaving.get(LIMIT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException failed) {
      Throwable fault = failed.getCause();
      warn(fault instanceof LedgerException ? String.valueOf(fault.getMessage()) : "" + fault);
    } catch (TimeoutException | InterruptedException late) {
      warn("it did not answer in time");
    }
  }

  private static void warn(String reason) {
    Log.warnOnce(
        "The ledger may not know of this exit: %s. Any call whose outcome it lacks becomes UNKNOWN when this process's lease lapses."
            .formatted(reason));
  }
}
