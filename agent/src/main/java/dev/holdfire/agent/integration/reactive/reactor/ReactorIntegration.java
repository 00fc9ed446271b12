package dev.holdfire.agent.integration.reactive.reactor;

import static dev.holdfire.agent.weave.hook.Hook.When.AFTER;
import static dev.holdfire.agent.weave.hook.Hook.When.BEFORE;
import static dev.holdfire.agent.weave.hook.Hook.When.INSTEAD;
import static net.bytebuddy.matcher.ElementMatchers.isConstructor;
import static net.bytebuddy.matcher.ElementMatchers.isStatic;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;
import static net.bytebuddy.matcher.ElementMatchers.takesArgument;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.integration.reactive.ReactiveHooks;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import dev.holdfire.agent.weave.hook.LazyTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.matcher.ElementMatcher;

/** Reactor's retry operators, and the places where a signal or a task comes from another thread. */
public final class ReactorIntegration implements Integration {
  private static final String CORE = "reactor.core.publisher.";
  private static final String SCHEDULER = "reactor.core.scheduler.";

  private static final List<String> SHARED =
      List.of(
          "MonoCacheTime",
          "MonoCacheInvalidateIf",
          "MonoCacheInvalidateWhen",
          "FluxPublish",
          "FluxReplay",
          "NextProcessor");

  /** Timers and wrappers of foreign sources, which pass no subscriber through {@code Operators}. */
  private static final List<String> ASYNCHRONOUS =
      List.of(
          "FluxInterval",
          "FluxSource",
          "MonoSource",
          "MonoContextWriteRestoringThreadLocals",
          "FluxContextWriteRestoringThreadLocals",
          "FluxContextWriteRestoringThreadLocalsFuseable");

  public static List<LazyTypes.Support> types() {
    return List.of(
        new LazyTypes.Support(CORE + "Mono", ReactorType.class, "MONO"),
        new LazyTypes.Support(CORE + "Flux", ReactorType.class, "FLUX"));
  }

  @Override
  public IntegrationName name() {
    return IntegrationName.REACTOR;
  }

  @Override
  public String library() {
    return "Reactor";
  }

  @Override
  public Set<String> optionalTypes() {
    return Set.of(CORE + "FluxContextWriteRestoringThreadLocalsFuseable");
  }

  @Override
  public List<Hook> hooks() {
    List<Hook> hooks =
        new ArrayList<>(
            List.of(
                new Hook.Around(
                    CORE + "FluxRetry$RetrySubscriber", isConstructor(), RetryAdvice.Times.class),
                new Hook.Around(
                    CORE + "FluxRetryWhen",
                    named("subscribe").and(isStatic()),
                    RetryAdvice.When.class),
                new Hook.Around(
                    CORE + "Operators",
                    namedOneOf(
                        "restoreContextOnSubscriberIfPublisherNonInternal",
                        "restoreContextOnSubscriberIfAutoCPEnabled"),
                    SourceAdvice.AtEndOfChain.class),
                new Hook.Around(
                    CORE + "Operators",
                    named("toFluxOrMono")
                        .and(takesArgument(0, named("org.reactivestreams.Publisher"))),
                    SourceAdvice.Inner.class),
                new Hook.AtCall(
                    CORE + "MonoFlatMap$FlatMapMain",
                    named("onNext"),
                    AFTER,
                    "fromDirect",
                    SourceAdvice.class,
                    "innerMono"),
                Hook.optional(
                    new Hook.AtCall(
                        "reactor.netty.http.client.HttpClientConnect$MonoHttpConnect",
                        named("subscribe"),
                        BEFORE,
                        "retryWhen",
                        RetryAdvice.class,
                        "ofNetty")),
                ReactiveHooks.future(CORE + "MonoCompletionStage", isConstructor()),
                task("Schedulers", namedOneOf("directSchedule", "workerSchedule")),
                task("ExecutorScheduler", named("schedule")),
                task("ExecutorScheduler$ExecutorSchedulerWorker", named("schedule")),
                task("ExecutorScheduler$ExecutorSchedulerTrampolineWorker", named("schedule"))));
    hooks.addAll(writingContext());
    SHARED.forEach(type -> hooks.add(subscribing(type, SourceAdvice.Shared.class)));
    ASYNCHRONOUS.forEach(type -> hooks.add(subscribing(type, SourceAdvice.Asynchronous.class)));
    return hooks;
  }

  /** The operator has other classes under automatic context propagation. */
  private static List<Hook> writingContext() {
    return List.of(
        new Hook.Around(CORE + "MonoContextWrite", named("subscribeOrReturn"), UserAdvice.class),
        new Hook.Around(CORE + "FluxContextWrite", named("subscribeOrReturn"), UserAdvice.class),
        restoring("MonoContextWriteRestoringThreadLocals", "subscribeMono"),
        restoring("FluxContextWriteRestoringThreadLocals", "subscribeFlux"),
        restoring("FluxContextWriteRestoringThreadLocalsFuseable", "subscribeFlux"));
  }

  private static Hook restoring(String type, String advice) {
    return new Hook.AtCall(
        CORE + type, named("subscribe"), INSTEAD, "subscribe", UserAdvice.class, advice);
  }

  private static Hook task(String type, ElementMatcher<? super MethodDescription> in) {
    return ReactiveHooks.task(SCHEDULER + type, in, AFTER, "onSchedule");
  }

  private static Hook subscribing(String type, Class<?> advice) {
    return new Hook.Around(CORE + type, namedOneOf("subscribe", "subscribeOrReturn"), advice);
  }
}
