package dev.holdfire.agent.integration.framework.adk;

import com.google.adk.agents.InvocationContext;
import com.google.adk.events.Event;
import com.google.adk.tools.ToolContext;
import dev.holdfire.agent.engine.turn.ToolDispatch;
import dev.holdfire.agent.engine.turn.Turn;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.Installed;
import io.reactivex.rxjava3.core.Flowable;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned;
import org.jspecify.annotations.Nullable;

/** One invocation is a turn, in which several agents may each have a response under way. */
final class TurnAdvice {
  /** By the very string, which all copies of an invocation's context share and keep alive. */
  private static final WeakIdentityMap<Object, TurnAdvice> BY_INVOCATION = new WeakIdentityMap<>();

  private final Turn turn;
  private final Map<String, Batch> byAgent = new ConcurrentHashMap<>();

  /**
   * A tool does not learn its place in the response, so calls with one id are numbered as they
   * come.
   */
  private record Batch(Turn.Response response, Map<String, Integer> arrivals) {}

  private TurnAdvice(InvocationContext invocation) {
    this.turn =
        Installed.engine().agents().turn(invocation.userId() + "/" + invocation.session().id());
  }

  @Advice.OnMethodEnter(inline = false)
  static void enter(
      @Advice.Argument(0) InvocationContext invocation, @Advice.Argument(1) Event response) {
    TurnAdvice fresh = new TurnAdvice(invocation);
    TurnAdvice known = BY_INVOCATION.computeIfAbsent(invocation.invocationId(), () -> fresh);
    known.byAgent.put(
        invocation.agent().name(),
        new Batch(known.turn.response(null, response), new ConcurrentHashMap<>()));
  }

  /** On every agent's run. That of the agent which the runner starts is the whole invocation. */
  static final class Running {
    private Running() {}

    @Advice.OnMethodExit(inline = false)
    @AssignReturned.ToReturned
    static Flowable<Event> exit(
        @Advice.This Object agent,
        @Advice.Argument(0) InvocationContext invocation,
        @Advice.Return Flowable<Event> events) {
      if (!agent.equals(invocation.agent())) {
        return events;
      }
      // A reader may well cancel once it has the final response.
      AtomicBoolean isWhole = new AtomicBoolean();
      return events
          .doOnNext(event -> isWhole.set(event.finalResponse()))
          .doOnError(error -> failed(invocation))
          .doOnCancel(
              () -> {
                if (!isWhole.get()) {
                  failed(invocation);
                }
              });
    }

    private static void failed(InvocationContext invocation) {
      TurnAdvice known = BY_INVOCATION.get(invocation.invocationId());
      if (known != null) {
        known.turn.failed();
      }
    }
  }

  static @Nullable ToolDispatch dispatch(String tool, ToolContext context) {
    TurnAdvice known = BY_INVOCATION.get(context.invocationId());
    Batch batch = known == null ? null : known.byAgent.get(context.agentName());
    if (batch == null) {
      return null;
    }
    String id = context.functionCallId().orElse("");
    return batch.response.dispatch(
        batch.arrivals.merge(id, 1, Integer::sum), id, tool, context.state());
  }
}
