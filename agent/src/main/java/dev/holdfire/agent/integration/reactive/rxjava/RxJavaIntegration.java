package dev.holdfire.agent.integration.reactive.rxjava;

import static dev.holdfire.agent.weave.hook.Hook.When.AFTER;
import static net.bytebuddy.matcher.ElementMatchers.isConstructor;
import static net.bytebuddy.matcher.ElementMatchers.nameStartsWith;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.takesArgument;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.integration.reactive.ReactiveHooks;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import dev.holdfire.agent.weave.hook.LazyTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** RxJava's retry operators and subscriptions. Its single-valued types retry as a Flowable. */
public final class RxJavaIntegration implements Integration {
  private static final String RX = "io.reactivex.rxjava3.";
  private static final String FLOWABLE = RX + "internal.operators.flowable.Flowable";
  private static final String OBSERVABLE = RX + "internal.operators.observable.Observable";
  private static final String SCHEDULER = RX + "internal.schedulers.ExecutorScheduler";
  private static final List<String> TYPES =
      List.of("Flowable", "Observable", "Single", "Maybe", "Completable");

  public static List<LazyTypes.Support> types() {
    return TYPES.stream()
        .map(
            type ->
                new LazyTypes.Support(
                    RX + "core." + type, RxType.class, type.toUpperCase(Locale.ROOT)))
        .toList();
  }

  @Override
  public IntegrationName name() {
    return IntegrationName.RXJAVA;
  }

  @Override
  public String library() {
    return "RxJava";
  }

  @Override
  public List<Hook> hooks() {
    List<Hook> hooks =
        new ArrayList<>(
            List.of(
                new Hook.Around(
                    RX + "plugins.RxJavaPlugins",
                    named("onSubscribe").and(takesArgument(0, nameStartsWith(RX + "core."))),
                    SourceAdvice.class),
                ReactiveHooks.task(SCHEDULER, named("scheduleDirect"), AFTER, "onSchedule"),
                ReactiveHooks.task(
                    SCHEDULER + "$ExecutorWorker", named("schedule"), AFTER, "onSchedule"),
                ReactiveHooks.future(FLOWABLE + "FromFuture", isConstructor()),
                ReactiveHooks.future(OBSERVABLE + "FromFuture", isConstructor()),
                ReactiveHooks.future(
                    RX + "internal.operators.maybe.MaybeFromFuture", isConstructor())));
    for (String type : TYPES) {
      hooks.add(
          ReactiveHooks.future(
              RX + "internal.jdk8." + type + "FromCompletionStage", isConstructor()));
    }
    for (String stream : List.of(FLOWABLE, OBSERVABLE)) {
      hooks.add(retry(stream + "RetryPredicate", RetryAdvice.Times.class));
      hooks.add(retry(stream + "RetryBiPredicate", RetryAdvice.Counting.class));
      hooks.add(retry(stream + "RetryWhen", RetryAdvice.When.class));
    }
    return hooks;
  }

  private static Hook retry(String type, Class<?> advice) {
    return new Hook.Around(type, named("subscribeActual"), advice);
  }
}
