package dev.holdfire.agent.heap;

/** Makes the agent's threads, which must not keep any of the application alive. */
public final class AgentThreads {
  private AgentThreads() {}

  /** An unstarted daemon with no inherited thread-locals, group or context loader. */
  public static Thread create(String name, Runnable work) {
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    Thread thread = new Thread(root, work, "holdfire-" + name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(AgentThreads.class.getClassLoader());
    return thread;
  }
}
