package dev.holdfire.agent.integration.reactive.mutiny;

import static dev.holdfire.agent.weave.hook.Hook.When.BEFORE;
import static net.bytebuddy.matcher.ElementMatchers.isConstructor;
import static net.bytebuddy.matcher.ElementMatchers.isMethod;
import static net.bytebuddy.matcher.ElementMatchers.isStatic;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.takesArgument;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.integration.reactive.ReactiveHooks;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import dev.holdfire.agent.weave.hook.LazyTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.matcher.ElementMatcher;

/** Mutiny's retry operators and subscriptions. A Uni with back-off retries as a Multi. */
public final class MutinyIntegration implements Integration {
  private static final String MUTINY = "io.smallrye.mutiny.";
  private static final String MULTI = MUTINY + "operators.multi.";
  private static final String UNI = MUTINY + "operators.uni.";

  /** Operators often subscribe to a Multi without announcing it. */
  private static final List<String> ASYNCHRONOUS =
      List.of(
          "builders.EmitterBasedMulti",
          "builders.IntervalMulti",
          "processors.BroadcastProcessor",
          "processors.UnicastProcessor",
          "multicast.MultiPublishOp",
          "MultiCacheOp",
          "MultiEmitOnOp");

  public static List<LazyTypes.Support> types() {
    return List.of(
        new LazyTypes.Support(MUTINY + "Uni", MutinyType.class, "UNI"),
        new LazyTypes.Support(MUTINY + "Multi", MutinyType.class, "MULTI"));
  }

  @Override
  public IntegrationName name() {
    return IntegrationName.MUTINY;
  }

  @Override
  public String library() {
    return "Mutiny";
  }

  @Override
  public List<Hook> hooks() {
    ElementMatcher.Junction<MethodDescription> forMultiSubscriber =
        takesArgument(0, named(MUTINY + "subscription.MultiSubscriber"));
    ElementMatcher<MethodDescription> fromStage =
        named("completionStage").and(takesArguments(CompletionStage.class));
    List<Hook> hooks =
        new ArrayList<>(
            List.of(
                new Hook.Around(
                    UNI + "UniRetryAtMost", named("subscribe"), RetryAdvice.OfUni.class),
                new Hook.Around(
                    MULTI + "MultiRetryOp$RetrySubscriber",
                    isConstructor(),
                    RetryAdvice.Times.class),
                new Hook.Around(
                    MULTI + "MultiRetryWhenOp",
                    named("subscribe").and(isStatic()),
                    RetryAdvice.When.class),
                new Hook.Around(
                    MUTINY + "infrastructure.Infrastructure",
                    named("onUniSubscription"),
                    SourceAdvice.OfUni.class),
                new Hook.Around(
                    MUTINY + "infrastructure.Infrastructure",
                    named("onMultiSubscription"),
                    SourceAdvice.OfMulti.class),
                ReactiveHooks.task(
                    UNI + "UniRunSubscribeOn", named("subscribe"), BEFORE, "execute"),
                ReactiveHooks.task(
                    MULTI + "MultiSubscribeOnOp$SubscribeOnProcessor",
                    isMethod(),
                    BEFORE,
                    "execute"),
                ReactiveHooks.future(MUTINY + "groups.UniCreate", fromStage),
                ReactiveHooks.future(MUTINY + "groups.MultiCreate", fromStage)));
    for (String type : ASYNCHRONOUS) {
      hooks.add(
          new Hook.Around(
              MULTI + type,
              forMultiSubscriber.and(named("subscribe")),
              SourceAdvice.Unannounced.class));
    }
    return hooks;
  }
}
