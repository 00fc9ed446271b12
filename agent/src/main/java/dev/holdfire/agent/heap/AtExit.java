package dev.holdfire.agent.heap;

import java.lang.reflect.Method;

/** Runs the agent's last steps after the application's shutdown hooks, which may call tools. */
public enum AtExit {
  LEDGER(6),
  /** Last, so that it sends what the others have logged and counted. */
  TELEMETRY(7);

  /** The JDK runs ten slots in order. It uses the first three, the second for those hooks. */
  private final int slot;

  AtExit(int slot) {
    this.slot = slot;
  }

  public void run(Runnable step) {
    try {
      Class<?> shutdown = Class.forName("java.lang.Shutdown");
      Method add = shutdown.getDeclaredMethod("add", int.class, boolean.class, Runnable.class);
      Classes.open(add, shutdown).invoke(null, slot, true, step);
    } catch (ReflectiveOperationException changedOrTaken) {
      Runtime.getRuntime().addShutdownHook(AgentThreads.create("exit", step));
    }
  }
}
