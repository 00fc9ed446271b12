package dev.holdfire.agent.engine;

import dev.holdfire.Outcome;
import dev.holdfire.ProbeResult;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Verdict;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Asks a tool's probe about a call that ended in doubt, and records a finding that can be trusted.
 */
final class Probing {
  private static final Verdict BY_PROBE = new Verdict("probe", null);

  private Probing() {}

  /** Not in observe mode, where it would be a change of behaviour, nor from inside a probe. */
  static boolean isPossible(Tool tool) {
    return tool.hasProbe() && tool.enforced() && Strand.current().probing == null;
  }

  /** Returns the probe's value if it settled the call as applied. A store may not keep it. */
  static Held.@Nullable Box settle(Engine engine, Call repeat, Attempt inDoubt, Entry asked) {
    Ending ending = Objects.requireNonNull(asked.ending());
    // Measured before the probe looks: a slow request may land while it does.
    boolean hasSettled =
        engine.clock.now() - ending.at() >= engine.settings.probeSettle().toNanos();
    repeat.begin(inDoubt.next(repeat.tool, Decision.REFUSE_IN_DOUBT), engine.telemetry);
    ProbeResult found = ask(repeat);
    Digest call = repeat.identity().digest();
    Verdicts verdicts = engine.journal.verdicts;
    if (found.outcome() == Outcome.APPLIED) {
      Held result = engine.ledger.keep(found.value());
      if (verdicts.resolve(call, asked, Outcome.APPLIED, result, BY_PROBE)) {
        return Held.Box.of(found.value());
      }
    } else if (found.outcome() == Outcome.NOT_APPLIED && hasSettled) {
      Held error = engine.recent.keep(ending.error().as(Throwable.class));
      if (verdicts.resolve(call, asked, Outcome.NOT_APPLIED, Held.NOTHING, BY_PROBE)) {
        // It counts toward the cap. The budget starts afresh, or the settle delay would use it up.
        long now = engine.clock.now();
        repeat.tallies.failed(call, inDoubt, now, now, error, ending.errorClass());
      }
    }
    return null;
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
