package dev.holdfire.agent.integration.reactive.kotlin;

import dev.holdfire.agent.engine.signal.LazyType;
import dev.holdfire.agent.engine.signal.Relay;
import java.util.List;
import java.util.function.Consumer;
import kotlin.ResultKt;
import kotlinx.coroutines.flow.Flow;
import kotlinx.coroutines.flow.FlowKt;

/** Kotlin's {@code Flow}, where each collection is a subscription. */
public enum KotlinFlowType implements LazyType {
  FLOW;

  @Override
  public boolean isSingle() {
    return false;
  }

  @Override
  public Object create(Consumer<Relay> onSubscribe) {
    return (Flow<Object>)
        (collector, caller) -> new CollectionRelay(collector, caller).collect(onSubscribe);
  }

  @Override
  public Object just(List<?> items) {
    return FlowKt.asFlow(items);
  }

  @Override
  public Object error(Throwable error) {
    return (Flow<Object>) (collector, caller) -> Coroutines.unwrap(ResultKt.createFailure(error));
  }

  @Override
  public Content contentOf(Object value) {
    return value
            .getClass()
            .getName()
            .startsWith("kotlinx.coroutines.flow.FlowKt__BuildersKt$flowOf$")
        ? Content.RESULT
        : Content.WORK;
  }
}
