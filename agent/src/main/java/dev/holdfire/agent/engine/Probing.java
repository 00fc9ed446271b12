package dev.holdfire.agent.engine;

import dev.holdfire.Outcome;
import dev.holdfire.ProbeResult;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.ledger.Ending;
import org.jspecify.annotations.Nullable;

/**
 * Asks a tool's probe about a call that ended in doubt, and records a finding that can be trusted.
 */
final class Probing {
  private Probing() {}

  /** Not in observe mode, where it would be a change of behaviour, nor from inside a probe. */
  static boolean isPossible(Tool tool) {
    return tool.hasProbe() && tool.enforced() && Strand.current().probing == null;
  }

  static void settle(Engine engine, Call repeat, Attempt inDoubt, Ending ending) {
    // Measured before the probe looks: a slow request may land while it does.
    boolean hasSettled =
        engine.clock.now() - ending.at() >= engine.settings.probeSettle().toNanos();
    repeat.begin(inDoubt.next(repeat.tool, Decision.REFUSE_IN_DOUBT), engine.telemetry);
    ProbeResult found = ask(repeat);
    if (found.outcome() == Outcome.APPLIED) {
      engine.journal.resolveByProbe(inDoubt.id(), ending, found);
    } else if (found.outcome() == Outcome.NOT_APPLIED && hasSettled) {
      Held error = engine.recent.keep(ending.error().as(Throwable.class));
      if (engine.journal.resolveByProbe(inDoubt.id(), ending, found)) {
        // It counts toward the cap. The budget starts afresh, or the settle delay would use it up.
        long now = engine.clock.now();
        repeat.tallies.failed(
            repeat.identity().digest(), inDoubt, now, now, error, ending.errorClass());
      }
    }
  }

  /** A probe gets the repeat as its current call, and so the id and key to look for. */
  static @Nullable Call currentCall(@Nullable Call innermost) {
    Call repeat = Strand.current().probing;
    return repeat != null && Frame.nearest(Call.class, repeat.parent()) == innermost
        ? repeat
        : innermost;
  }

  private static ProbeResult ask(Call repeat) {
    Strand thread = Strand.current();
    thread.probing = repeat;
    try {
      return repeat.method.probe(repeat.receiver(), repeat.arguments());
    } finally {
      thread.probing = null;
    }
  }
}
