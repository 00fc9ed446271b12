package dev.holdfire.agent.integration.concurrent;

import static net.bytebuddy.matcher.ElementMatchers.isConstructor;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import dev.holdfire.agent.engine.Frame;
import dev.holdfire.agent.engine.Frames;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.link.HoldfireLink;
import dev.holdfire.agent.weave.Hook;
import dev.holdfire.agent.weave.Integration;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture.AsynchronousCompletionTask;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledFuture;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/**
 * Fork/join tasks, and so parallel streams. A task captures when it is made, since it may be run
 * without being submitted, and again when it is submitted.
 */
public final class ForkJoinIntegration implements Integration {
  private static final String TASK = "java.util.concurrent.ForkJoinTask";
  private static final String POOL = "java.util.concurrent.ForkJoinPool";

  private static final String CREATED = "fork/join created";
  private static final String SUBMITTED = "fork/join submitted";
  private static final String RUNS = "fork/join runs";

  /** The stages of a {@code CompletableFuture} are fork/join tasks too. */
  static final WeakIdentityMap<Object, Frame> CAPTURED = new WeakIdentityMap<>();

  @Override
  public String library() {
    return "ForkJoinPool";
  }

  @Override
  public Map<String, Hook.Handler> handlers() {
    return Map.of(
        CREATED,
        Resuming.handler(ForkJoinIntegration::created),
        SUBMITTED,
        ForkJoinIntegration::submitted,
        RUNS,
        (task, unused) -> Frames.resume(isStage(task) ? null : CAPTURED.remove(task)),
        Resuming.RESTORE,
        Resuming.RESTORER);
  }

  @Override
  public List<Hook> hooks() {
    List<Hook> hooks =
        new ArrayList<>(
            List.of(
                new Hook.InJdk(TASK, isConstructor(), Created.class),
                new Hook.InJdk(TASK, namedOneOf("fork", "invoke", "quietlyInvoke"), Forked.class),
                new Hook.InJdk(TASK, named("doExec"), Runs.class),
                new Hook.InJdk(
                    POOL,
                    namedOneOf("externalSubmit", "scheduleDelayedTask").and(takesArguments(1)),
                    Submitted.class)));
    if (Runtime.version().feature() >= 21) {
      hooks.add(new Hook.InJdk(POOL, named("poolSubmit"), PoolSubmit.class));
    }
    return hooks;
  }

  /**
   * The JDK's adapters wait for their submission, which tells whether they run a virtual thread.
   */
  private static void created(Object task) {
    if (Frames.mayCapture()) {
      String type = task.getClass().getName();
      if (!type.startsWith(TASK + "$")
          && !type.endsWith("$Signaller")
          && !(task instanceof ScheduledFuture)) {
        capture(task);
      }
    }
  }

  private static @Nullable Object submitted(Object task, @Nullable Object pool) {
    if (Frames.mayCapture() && !isStage(task) && !runsVirtualThreads(pool) && !isPeriodic(task)) {
      capture(task);
    }
    return null;
  }

  private static void capture(Object task) {
    Frame frame = Frames.capture();
    if (frame != null) {
      CAPTURED.put(task, frame);
    }
  }

  /** A stage belongs to whoever added it, not to whoever completes the one before. */
  private static boolean isStage(Object task) {
    return task instanceof AsynchronousCompletionTask;
  }

  private static boolean runsVirtualThreads(@Nullable Object pool) {
    return pool instanceof ForkJoinPool scheduler
        && scheduler.getFactory().getClass().getName().startsWith("java.lang.VirtualThread");
  }

  private static boolean isPeriodic(Object task) {
    Field period =
        task instanceof ScheduledFuture ? Classes.field(task.getClass(), "nextDelay") : null;
    return period != null && !Long.valueOf(0).equals(Classes.read(period, task));
  }

  static final class Created {
    private Created() {}

    @Advice.OnMethodExit
    static void exit(@Advice.This Object task) {
      HoldfireLink.agent.handle(CREATED, task, null);
    }
  }

  static final class Forked {
    private Forked() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.This Object task) {
      HoldfireLink.agent.handle(SUBMITTED, task, null);
    }
  }

  static final class Submitted {
    private Submitted() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.This Object pool, @Advice.Argument(0) @Nullable Object task) {
      if (task != null) {
        HoldfireLink.agent.handle(SUBMITTED, task, pool);
      }
    }
  }

  static final class PoolSubmit {
    private PoolSubmit() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.This Object pool, @Advice.Argument(1) Object task) {
      HoldfireLink.agent.handle(SUBMITTED, task, pool);
    }
  }

  /** A thread that waits in a join runs other callers' tasks, which must not get its frames. */
  static final class Runs {
    private Runs() {}

    @Advice.OnMethodEnter
    static @Nullable Object enter(@Advice.This Object task) {
      return HoldfireLink.agent.handle(RUNS, task, null);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(@Advice.This Object task, @Advice.Enter @Nullable Object displaced) {
      HoldfireLink.agent.handle(Resuming.RESTORE, task, displaced);
    }
  }
}
