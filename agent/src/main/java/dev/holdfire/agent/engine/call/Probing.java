package dev.holdfire.agent.engine.call;

import dev.holdfire.Outcome;
import dev.holdfire.ProbeResult;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.journal.Verdicts;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.heap.RecentObjects;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Verdict;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Asks a tool's probe about a call that ended in doubt, and records a finding that can be trusted.
 */
public final class Probing {
  private static final Verdict BY_PROBE = new Verdict("probe", null);

  /** The repeat whose probe this thread is running. */
  private static final ThreadLocal<@Nullable Call> REPEAT = new ThreadLocal<>();

  private final Clock clock;
  private final Verdicts verdicts;
  private final RecentObjects recent;

  public Probing(Clock clock, Verdicts verdicts, RecentObjects recent) {
    this.clock = clock;
    this.verdicts = verdicts;
    this.recent = recent;
  }

  /** The call that {@code Invocation.current()} means. In a probe it has the id to look for. */
  public static @Nullable Call currentCall() {
    Call innermost = Call.nearestTo(Frames.current());
    Call repeat = REPEAT.get();
    return repeat != null && repeat.outerCall() == innermost ? repeat : innermost;
  }

  /** No probe runs in observe mode, where it would change behaviour, or from inside a probe. */
  static boolean isPossible(Tool tool) {
    return tool.hasProbe() && tool.enforced() && REPEAT.get() == null;
  }

  /** Returns the probe's value if that settled the call as applied, since a store may lose it. */
  Held.@Nullable Box settle(Call repeat, Digest key, Entry inDoubt, Attempt last) {
    Ending ending = Objects.requireNonNull(inDoubt.ending());
    // The time is taken before the probe looks, because a slow request may land while it does.
    boolean hasSettled = clock.now() - ending.at() >= repeat.tool().probeSettle().toNanos();
    ProbeResult found = ask(repeat);
    if (found.outcome() == Outcome.APPLIED) {
      return verdicts.resolveAsApplied(key, inDoubt, found.value(), BY_PROBE)
          ? Held.Box.of(found.value())
          : null;
    }
    if (found.outcome() == Outcome.NOT_APPLIED && hasSettled) {
      Held error = recent.keep(ending.error().as(Throwable.class));
      if (verdicts.resolveAsNotApplied(key, inDoubt, BY_PROBE)) {
        // It counts toward the cap. The budget starts afresh, or the settle delay would use it up.
        long now = clock.now();
        repeat
            .counts()
            .failed(repeat.identity().usersOwn(), last, now, now, error, ending.errorClass());
      }
    }
    return null;
  }

  private static ProbeResult ask(Call repeat) {
    REPEAT.set(repeat);
    try {
      return repeat.method().probe(repeat.inputs().receiver(), repeat.inputs().arguments());
    } finally {
      REPEAT.remove();
    }
  }
}
