package dev.holdfire.agent.integration.reactive.kotlin;

import static net.bytebuddy.matcher.ElementMatchers.isConstructor;
import static net.bytebuddy.matcher.ElementMatchers.nameStartsWith;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.integration.host.server.JobAdvice;
import dev.holdfire.agent.integration.trace.MessageAdvice;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/**
 * Carries frames along with coroutines. A continuation keeps the frames in which it suspends, and
 * has the thread's for as long as it runs again. The coroutine's context is left as it is, since a
 * flow forbids changing that between its collector and its emitter.
 */
public final class CoroutinesIntegration implements Integration {
  private static final String STDLIB = "kotlin.coroutines.jvm.internal.";
  private static final String KOTLINX = "kotlinx.coroutines.";
  private static final String SCOPE = KOTLINX + "internal.ScopeCoroutine";
  private static final String SCHEDULER = KOTLINX + "scheduling.CoroutineScheduler";

  @Override
  public IntegrationName name() {
    return IntegrationName.KOTLIN_COROUTINES;
  }

  @Override
  public String library() {
    return "Kotlin's coroutine runtime";
  }

  @Override
  public boolean isAuxiliary() {
    return true;
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        on(STDLIB + "ContinuationImpl", FramesAdvice.Suspends.class, "intercepted"),
        on(STDLIB + "BaseContinuationImpl", FramesAdvice.Resumes.class, "resumeWith"),
        new Hook.Around(SCOPE, isConstructor(), FramesAdvice.ScopeBegins.class),
        on(SCOPE, FramesAdvice.ScopeEnds.class, "afterCompletion", "afterResume"),
        on(KOTLINX + "DispatchedCoroutine", FramesAdvice.ScopeEnds.class, "afterResume"),
        on(KOTLINX + "UndispatchedCoroutine", FramesAdvice.ScopeEnds.class, "afterResume"),
        on(KOTLINX + "flow.internal.SafeCollector", FramesAdvice.Emitted.class, "invokeSuspend"),
        on(KOTLINX + "DefaultExecutor", FramesAdvice.Timer.class, "run"),
        on(KOTLINX + "AbstractCoroutine", FramesAdvice.Starts.class, "start"),
        on(SCHEDULER, JobAdvice.class, "runSafely"),
        on(KOTLINX + "AbstractCoroutine", HandoverAdvice.Launches.class, "start"),
        on(SCHEDULER, HandoverAdvice.Dispatches.class, "dispatch"),
        on(
            KOTLINX + "internal.LimitedDispatcher",
            HandoverAdvice.DispatchesInTurn.class,
            "dispatch"),
        on(KOTLINX + "CancellableContinuationImpl", HandoverAdvice.Wakes.class, "dispatchResume"),
        new Hook.Around(
            KOTLINX + "channels.BufferedChannel",
            named("send").or(nameStartsWith("trySend-")),
            MessageAdvice.class),
        new Hook.Around(
            KOTLINX + "channels.ConflatedBufferedChannel",
            named("send").or(nameStartsWith("trySend-")),
            MessageAdvice.class),
        on(KOTLINX + "flow.SharedFlowImpl", MessageAdvice.class, "tryEmit"));
  }

  private static Hook on(String type, Class<?> advice, String... methods) {
    return new Hook.Around(type, namedOneOf(methods), advice);
  }
}
