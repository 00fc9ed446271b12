package dev.holdfire.demo.app;

import dev.holdfire.Mutating;
import dev.langchain4j.agent.tool.Tool;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;

/** Lets a coordinating model hand subtasks to another assistant. */
public class CoordinatorTools {
  private final Assistant worker;
  private final Executor workerThreads;

  public CoordinatorTools(Assistant worker, Executor workerThreads) {
    this.worker = worker;
    this.workerThreads = workerThreads;
  }

  /** A subtask that fails is issued once more, by hand: there is no retry library here to stop. */
  @Mutating
  @Tool("Has a worker carry out a subtask and returns its report")
  public String delegate(String subtask) {
    try {
      return issue(subtask);
    } catch (CompletionException workerFailed) {
      return issue(subtask);
    }
  }

  private String issue(String subtask) {
    return CompletableFuture.supplyAsync(() -> worker.chat(subtask), workerThreads).join();
  }
}
