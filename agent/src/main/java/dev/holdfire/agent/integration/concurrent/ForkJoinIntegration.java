package dev.holdfire.agent.integration.concurrent;

import static net.bytebuddy.matcher.ElementMatchers.isConstructor;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.link.HoldfireTasks;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Fork/join tasks, and so parallel streams. */
public final class ForkJoinIntegration implements Integration {
  private static final String TASK = "java.util.concurrent.ForkJoinTask";
  private static final String POOL = "java.util.concurrent.ForkJoinPool";

  @Override
  public IntegrationName name() {
    return IntegrationName.THREADS;
  }

  @Override
  public String library() {
    return "ForkJoinPool";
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

  static final class Created {
    private Created() {}

    @Advice.OnMethodExit
    static void exit(@Advice.This Object task) {
      HoldfireTasks.agent.forkJoinCreated(task);
    }
  }

  static final class Forked {
    private Forked() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.This Object task) {
      HoldfireTasks.agent.forkJoinSubmitted(task, null);
    }
  }

  static final class Submitted {
    private Submitted() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.This Object pool, @Advice.Argument(0) @Nullable Object task) {
      if (task != null) {
        HoldfireTasks.agent.forkJoinSubmitted(task, pool);
      }
    }
  }

  static final class PoolSubmit {
    private PoolSubmit() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.This Object pool, @Advice.Argument(1) Object task) {
      HoldfireTasks.agent.forkJoinSubmitted(task, pool);
    }
  }

  /** A thread that waits in a join runs other callers' tasks, which must not get its frames. */
  static final class Runs {
    private Runs() {}

    @Advice.OnMethodEnter
    static @Nullable Object enter(@Advice.This Object task) {
      return HoldfireTasks.agent.forkJoinRuns(task);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(@Advice.This Object task, @Advice.Enter @Nullable Object displaced) {
      HoldfireTasks.agent.forkJoinRan(task, displaced);
    }
  }
}
