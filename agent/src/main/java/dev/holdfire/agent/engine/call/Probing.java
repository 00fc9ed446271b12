package dev.holdfire.agent.engine.call;

import dev.holdfire.Outcome;
import dev.holdfire.ProbeResult;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.journal.Journal;
import dev.holdfire.agent.engine.journal.Verdicts;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.tool.CallInputs;
import dev.holdfire.agent.engine.tool.ToolMethod;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.heap.RecentObjects;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.SpanRef;
import dev.holdfire.agent.ledger.Verdict;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.log.LogSubject;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Asks a tool's probe about a call that ended in doubt, and records a finding that can be trusted.
 */
public final class Probing {
  private static final Verdict BY_PROBE = new Verdict("probe", null);

  /** Nobody has heard of a success that is found in the background, so it holds the repeat. */
  private static final Verdict UNHEARD = new Verdict("probe", null, true);

  private final Clock clock;
  private final Journal journal;
  private final Verdicts verdicts;
  private final RecentObjects recent;

  /** A call in doubt that no repeat has met, with the objects that it was made with. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Later(
      ToolMethod method,
      Tool tool,
      @Nullable Object receiver,
      @Nullable Object[] arguments,
      Digest key,
      Entry inDoubt) {}

  public Probing(Clock clock, Journal journal, Verdicts verdicts, RecentObjects recent) {
    this.clock = clock;
    this.journal = journal;
    this.verdicts = verdicts;
    this.recent = recent;
  }

  /** The call that {@code Invocation.current()} means. In a probe it has the id to look for. */
  public static @Nullable Call currentCall() {
    Frame frame = Frame.unclosed(Frames.current());
    while (frame != null && !(frame instanceof Call || frame instanceof RunningProbe)) {
      frame = frame.parent();
    }
    return frame instanceof RunningProbe probe ? probe.repeat : (Call) frame;
  }

  /** No probe runs in observe mode, where it would change behaviour, or from inside a probe. */
  static boolean isPossible(Tool tool) {
    return tool.hasProbe()
        && tool.enforced()
        && Frame.nearest(RunningProbe.class, Frames.current()) == null;
  }

  /** Returns the probe's value if that settled the call as applied, since a store may lose it. */
  Held.@Nullable Box settle(Call repeat, Digest key, Entry inDoubt, Attempt last) {
    Ending ending = Objects.requireNonNull(inDoubt.ending());
    boolean hasSettled = hasSettled(repeat.tool(), inDoubt);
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

  /**
   * Asks inside this thread's frames, and returns whether that settled the call.
   *
   * @param isStillTheCall whether the arguments are as they were, once the probe has answered
   */
  public boolean settleLater(Later later, BooleanSupplier isStillTheCall) {
    CallInputs inputs = new CallInputs(later.receiver, later.arguments, recent);
    inputs.readKey(later.tool);
    Call standIn = new Call(later.method, inputs, Frames.current(), clock, journal);
    standIn.standInFor(Attempt.lastOf(later.tool, later.inDoubt));
    boolean hasSettled = hasSettled(later.tool, later.inDoubt);
    ProbeResult found = ask(standIn);
    boolean isSettled =
        isStillTheCall.getAsBoolean()
            && (found.outcome() == Outcome.APPLIED
                ? verdicts.resolveAsApplied(later.key, later.inDoubt, found.value(), UNHEARD)
                : found.outcome() == Outcome.NOT_APPLIED
                    && hasSettled
                    && verdicts.resolveAsNotApplied(later.key, later.inDoubt, BY_PROBE));
    if (isSettled) {
      SpanRef span = later.inDoubt.origin().firstSpan();
      Log.info(
          "probed " + later.tool.name(),
          () -> new LogSubject(standIn.scope(), span == null ? null : span.traceId(), null),
          () ->
              "The probe of %s settled invocation %s as %s."
                  .formatted(later.tool.name(), standIn.id(), found.outcome()));
    }
    return isSettled;
  }

  /** To be asked before the probe looks, because a slow request may land while it does. */
  private boolean hasSettled(Tool tool, Entry inDoubt) {
    return clock.now() - Objects.requireNonNull(inDoubt.ending()).at()
        >= tool.probeSettle().toNanos();
  }

  private static ProbeResult ask(Call repeat) {
    RunningProbe running = new RunningProbe(Frames.current(), repeat);
    running.enter();
    try {
      return repeat.method().probe(repeat.inputs().receiver(), repeat.inputs().arguments());
    } finally {
      running.end();
    }
  }

  /** It is a frame, so that the probe's tasks and coroutines know the id to look for too. */
  private static final class RunningProbe extends Frame {
    final Call repeat;

    RunningProbe(@Nullable Frame parent, Call repeat) {
      super(parent, callerOf(parent), null);
      this.repeat = repeat;
    }

    void end() {
      markClosed();
      leave();
    }
  }
}
