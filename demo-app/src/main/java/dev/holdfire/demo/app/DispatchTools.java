package dev.holdfire.demo.app;

import dev.holdfire.Mutating;
import dev.langchain4j.agent.tool.Tool;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Lets a coordinating model hand subtasks to workers in other processes, each in its turn. */
public class DispatchTools {
  private final List<HelpDeskClient> workers;
  private final AtomicInteger next = new AtomicInteger();

  public DispatchTools(List<HelpDeskClient> workers) {
    this.workers = workers;
  }

  /** The request has no key of its own. It is idempotent because the workers are guarded too. */
  @Mutating(idempotent = true)
  @Tool("Has a worker email a customer and returns its report")
  public String dispatch(String customer) {
    return workers.get(next.getAndIncrement() % workers.size()).post("subtasks", customer);
  }
}
