package dev.holdfire.agent.telemetry;

import dev.holdfire.agent.heap.AgentThreads;
import dev.holdfire.agent.heap.Classes;
import java.lang.reflect.Method;

/** Runs the agent's last step after the application's shutdown hooks, which may call tools. */
final class AtExit {
  /** The JDK runs ten slots in order. It uses the first three, the second for those hooks. */
  private static final int SLOT = 7;

  private AtExit() {}

  static void run(Runnable step) {
    try {
      Class<?> shutdown = Class.forName("java.lang.Shutdown");
      Method add = shutdown.getDeclaredMethod("add", int.class, boolean.class, Runnable.class);
      Classes.open(add, shutdown).invoke(null, SLOT, true, step);
    } catch (ReflectiveOperationException changedOrTaken) {
      Runtime.getRuntime().addShutdownHook(AgentThreads.create("exit", step));
    }
  }
}
