package dev.holdfire.agent.integration.concurrent;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.integration.trace.HandedWork;
import dev.holdfire.agent.link.HoldfireLink;
import dev.holdfire.agent.link.HoldfireTasks;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadPoolExecutor;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Thread pools, scheduled ones included. Tasks are not wrapped, which would break their queues. */
public final class ThreadPoolIntegration implements Integration {
  private static final String POOL = "java.util.concurrent.ThreadPoolExecutor";
  private static final String SCHEDULED = "java.util.concurrent.ScheduledThreadPoolExecutor";

  private static final String REJECTED = "pool rejected";
  private static final String HANDLED = "pool handled";
  private static final String REMOVED = "pool removed";
  private static final String DISCARDING = "pool discarding";
  private static final String FIRST_TASK = "pool first task";

  @Override
  public IntegrationName name() {
    return IntegrationName.THREADS;
  }

  @Override
  public String library() {
    return "ThreadPoolExecutor";
  }

  @Override
  public Map<String, Hook.Handler> handlers() {
    return Map.of(
        REJECTED,
        (pool, task) -> {
          Submissions.handlerBegins((ThreadPoolExecutor) pool, Objects.requireNonNull(task));
          return null;
        },
        HANDLED,
        (pool, task) -> {
          Submissions.handlerEnded((ThreadPoolExecutor) pool, Objects.requireNonNull(task));
          return null;
        },
        REMOVED,
        Submissions::takeFirst,
        DISCARDING,
        (pool, unused) ->
            Submissions.takeFirst(pool, ((ThreadPoolExecutor) pool).getQueue().peek()),
        FIRST_TASK,
        (pool, worker) -> {
          Object task = Classes.readField(Objects.requireNonNull(worker), "firstTask");
          Frames.resume(Submissions.takeFirst(pool, task));
          HandedWork.taskBegins(task);
          return null;
        });
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.InJdk(POOL, named("execute"), Execute.class),
        new Hook.InJdk(POOL, named("reject"), Reject.class),
        new Hook.InJdk(POOL, named("remove"), Remove.class),
        new Hook.InJdk(POOL, named("addWorker"), AddWorker.class),
        new Hook.InJdk(POOL, named("runWorker"), RunWorker.class),
        new Hook.InJdk(POOL, named("getTask"), GetTask.class),
        new Hook.InJdk(POOL + "$DiscardOldestPolicy", named("rejectedExecution"), Discard.class),
        new Hook.InJdk(SCHEDULED, named("delayedExecute"), Execute.class));
  }

  static final class Execute {
    private Execute() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.This Object pool, @Advice.Argument(0) @Nullable Object task) {
      HoldfireTasks.agent.poolSubmitted(pool, task);
    }
  }

  static final class Reject {
    private Reject() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.This Object pool, @Advice.Argument(0) Object task) {
      HoldfireLink.agent.handle(REJECTED, pool, task);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(@Advice.This Object pool, @Advice.Argument(0) Object task) {
      HoldfireLink.agent.handle(HANDLED, pool, task);
    }
  }

  static final class Remove {
    private Remove() {}

    @Advice.OnMethodExit
    static void exit(
        @Advice.This Object pool, @Advice.Argument(0) Object task, @Advice.Return boolean removed) {
      if (removed) {
        HoldfireLink.agent.handle(REMOVED, pool, task);
      }
    }
  }

  static final class Discard {
    private Discard() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(1) ThreadPoolExecutor pool) {
      if (!pool.isShutdown()) {
        HoldfireLink.agent.handle(DISCARDING, pool, null);
      }
    }
  }

  /** A worker belongs to nobody, though it is started on some submitter's thread. */
  static final class AddWorker {
    private AddWorker() {}

    @Advice.OnMethodEnter
    static @Nullable Object enter() {
      return HoldfireTasks.agent.poolAddsWorker();
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(@Advice.Enter @Nullable Object displaced) {
      HoldfireTasks.agent.restore(displaced);
    }
  }

  static final class RunWorker {
    private RunWorker() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.This Object pool, @Advice.Argument(0) Object worker) {
      HoldfireLink.agent.handle(FIRST_TASK, pool, worker);
    }
  }

  /** An idle worker keeps no frames, not even a scope that its last task failed to close. */
  static final class GetTask {
    private GetTask() {}

    @Advice.OnMethodEnter
    static Object enter() {
      return HoldfireTasks.agent.poolIdles();
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.This Object pool, @Advice.Return @Nullable Object task, @Advice.Enter Object idle) {
      HoldfireTasks.agent.poolRuns(pool, task, idle);
    }
  }
}
