package dev.holdfire.agent.integration.concurrent;

import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.integration.trace.HandedWork;
import dev.holdfire.agent.link.HoldfireLink;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.regex.Pattern;
import net.bytebuddy.asm.Advice;

/** Threads that are started for a piece of work, virtual or not. */
public final class ThreadIntegration implements Integration {
  private static final String VIRTUAL = "java.lang.VirtualThread";
  private static final Pattern WORKER_OF_A_SERVER =
      Pattern.compile(
          "(io\\.(netty|vertx|reactivex)|org\\.(apache|eclipse|jboss|xnio)|reactor|kotlinx)\\..*");
  private static final String STARTS = "thread starts";
  private static final String STARTS_FOR_TASK = "thread starts for one task";

  @Override
  public IntegrationName name() {
    return IntegrationName.THREADS;
  }

  @Override
  public String library() {
    return "Thread";
  }

  @Override
  public Map<String, Hook.Handler> handlers() {
    return Map.of(STARTS, handler(false), STARTS_FOR_TASK, handler(true));
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.InJdk("java.lang.Thread", named("start"), Start.class),
        new Hook.InJdk(VIRTUAL, named("start").and(takesArguments(1)), Start.class),
        new Hook.InJdk(
            "java.util.concurrent.ThreadPerTaskExecutor",
            named("start").and(takesArguments(Thread.class)),
            StartForTask.class));
  }

  private static Hook.Handler handler(boolean runsOneTask) {
    return (thread, unused) -> {
      starts((Thread) thread, runsOneTask);
      return null;
    };
  }

  private static void starts(Thread thread, boolean runsOneTask) {
    Frame frame = Frames.capture();
    if (frame == null || thread.getContextClassLoader() == Frames.class.getClassLoader()) {
      return;
    }
    Class<?> type = thread.getClass();
    if (runsOneTask || type.getName().equals(VIRTUAL)) {
      Frames.give(thread, frame);
    } else if (type == Thread.class || !isWorker(type)) {
      Frames.lend(thread, frame);
    } else {
      HandedWork.workerStarts();
      return;
    }
    HandedWork.threadStarts(thread);
  }

  /** It serves everybody, and is started in this frame only by chance. */
  private static boolean isWorker(Class<?> type) {
    return Classes.isJdk(type)
        || ForkJoinWorkerThread.class.isAssignableFrom(type)
        || Classes.descendsFrom(type, WORKER_OF_A_SERVER.asMatchPredicate());
  }

  static final class Start {
    private Start() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.This Object thread) {
      HoldfireLink.agent.handle(STARTS, thread, null);
    }
  }

  static final class StartForTask {
    private StartForTask() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) Object thread) {
      HoldfireLink.agent.handle(STARTS_FOR_TASK, thread, null);
    }
  }
}
