package dev.holdfire.agent.integration.reactive;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.integration.client.retrofit.RetrofitIntegration;
import dev.holdfire.agent.integration.client.retrofit.RetrofitType;
import dev.holdfire.agent.integration.reactive.flow.FlowType;
import dev.holdfire.agent.integration.reactive.kotlin.CoroutinesIntegration;
import dev.holdfire.agent.integration.reactive.kotlin.FlowRetryIntegration;
import dev.holdfire.agent.integration.reactive.kotlin.KotlinFlowType;
import dev.holdfire.agent.integration.reactive.kotlin.Resilience4jKotlinIntegration;
import dev.holdfire.agent.integration.reactive.kotlin.SuspendTools;
import dev.holdfire.agent.integration.reactive.mutiny.MutinyIntegration;
import dev.holdfire.agent.integration.reactive.reactor.ReactorIntegration;
import dev.holdfire.agent.integration.reactive.resilience4j.Resilience4jOperatorsIntegration;
import dev.holdfire.agent.integration.reactive.rxjava.RxJavaIntegration;
import dev.holdfire.agent.integration.reactive.streams.PublisherType;
import dev.holdfire.agent.weave.hook.Integration;
import dev.holdfire.agent.weave.hook.LazyTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Flow;

/** Lazy types, their retry operators and their schedulers. */
public final class ReactiveIntegrations {
  private ReactiveIntegrations() {}

  /** Also makes the lazy types known to the weaver. */
  public static List<Integration> all(Settings settings) {
    List<LazyTypes.Support> types = new ArrayList<>(ReactorIntegration.types());
    types.addAll(RxJavaIntegration.types());
    types.addAll(MutinyIntegration.types());
    types.add(
        new LazyTypes.Support("org.reactivestreams.Publisher", PublisherType.class, "PUBLISHER"));
    types.add(new LazyTypes.Support(Flow.Publisher.class.getName(), FlowType.class, "PUBLISHER"));
    types.add(new LazyTypes.Support("kotlinx.coroutines.flow.Flow", KotlinFlowType.class, "FLOW"));
    types.add(new LazyTypes.Support("retrofit2.Call", RetrofitType.class, "CALL"));
    LazyTypes.support(types);
    LazyTypes.supportSuspendFunctions(SuspendTools.class);
    return List.of(
        new ReactorIntegration(),
        new RxJavaIntegration(),
        new MutinyIntegration(),
        new RetrofitIntegration(),
        new CoroutinesIntegration(),
        new FlowRetryIntegration(),
        new Resilience4jKotlinIntegration(),
        new Resilience4jOperatorsIntegration());
  }
}
