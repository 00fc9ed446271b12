package dev.holdfire.agent.engine;

import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.log.Log;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Ends the {@link Assembly} of a lazy tool, and gives the value for its caller. Unless the body has
 * begun to write, its admission is taken back, so that a value nobody subscribes to holds nothing.
 */
final class LazyBodies {
  private final Engine engine;
  private final Guard guard;
  private final Settlement settlement;

  LazyBodies(Engine engine, Guard guard, Settlement settlement) {
    this.engine = engine;
    this.guard = guard;
    this.settlement = settlement;
  }

  /** The body has returned this source. */
  Object assembled(Call call, LazyType type, Object source) {
    if (call.assembly == null) {
      call.assembly = new Assembly();
    }
    LazyCall lazy = lazyCall(call, type, source);
    LazyType.Content content = type.contentOf(source);
    if (EagerWork.isIn(call, content) || !withdraw(call)) {
      EagerWork work = new EagerWork(lazy, guard, call, content);
      lazy.beginsWith(work);
      guard.await(call, work);
    }
    return lazy.value();
  }

  /** The body may write, so it does not run while a subscriber would be refused or replayed. */
  Object heldBack(Call call) {
    LazyCall lazy = lazyCall(call, Objects.requireNonNull(call.method.lazyType()), null);
    Decision decision = call.attempt().decision();
    if (decision == Decision.REFUSE_RUNNING) {
      markTwinOfEagerWork(call);
    }
    if (!withdraw(call)) {
      settlement.settle(call, null, null);
    }
    if (call.tool.isWrite() && decision != Decision.REPLAY) {
      // A caller that never subscribes would hear nothing else of it.
      Log.info(
          "held back " + call.tool.id(),
          () -> "A call to " + call.tool.name() + " was held back until it is subscribed to.");
    }
    return lazy.value();
  }

  private LazyCall lazyCall(Call call, LazyType type, @Nullable Object source) {
    return new LazyCall(guard, type, call.method, call.receiver(), call.arguments(), source, call);
  }

  /** Where the body writes, calling is trying: this twin must not run once the first is done. */
  private void markTwinOfEagerWork(Call twin) {
    Call first = engine.futures.running(twin);
    Entry entry = twin.earlier;
    if (first == null || first.assembly == null || entry == null || !twin.places.isEmpty()) {
      return;
    }
    try {
      engine.ledger.replace(twin.identity().digest(), entry, entry.withOneMoreAttempt(true));
    } catch (RuntimeException fault) {
      Log.fault("A twin of invocation " + entry.id() + " could not be noted", fault);
    }
  }

  /** False if the ledger could not be told, and so still has the call as running. */
  private boolean withdraw(Call call) {
    try {
      call.twinRefused = settlement.withdraw(call);
      return true;
    } catch (RuntimeException fault) {
      Log.fault("Invocation " + call.id() + " is held until it is subscribed to", fault);
      return false;
    }
  }
}
