package dev.holdfire.agent.engine;

import dev.holdfire.Outcome;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Origin.Windows;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rules for writes, as functions with no side effects. */
final class Policy {
  private Policy() {}

  /**
   * The decision table, for a call that meets an entry. The cap and probes may still change the
   * answer.
   *
   * @param arguments what a key is bound to; null without a key
   */
  static Decision admit(Tool tool, Entry earlier, @Nullable Digest arguments, long now) {

    if (!Objects.equals(arguments, earlier.origin().boundArguments())) {
      boolean isReleased = earlier.outcome() == Outcome.NOT_APPLIED;
      return isReleased ? Decision.RUN_NEW : Decision.REFUSE_KEY_REUSE;
    }
    Ending ending = earlier.ending();
    if (earlier.running() || ending == null) {
      return Decision.REFUSE_RUNNING;
    }
    return switch (ending.outcome()) {
      case UNKNOWN, PARTIAL ->
          tool.kind() == Tool.Kind.IDEMPOTENT ? Decision.RUN_AGAIN : Decision.REFUSE_IN_DOUBT;
      case NOT_APPLIED -> Decision.RUN_AGAIN;
      case APPLIED -> {
        if (now - ending.at() < earlier.origin().windows().replay()) {
          yield Decision.REPLAY;
        }
        yield earlier.twinRefused() ? Decision.REFUSE_APPLIED : Decision.RUN_NEW;
      }
    };
  }

  /**
   * The outcome of an attempt that ran.
   *
   * @param sawLoss whether the answer to this very write is known to have been lost on the way
   */
  static Outcome classify(
      Tool tool,
      @Nullable Outcome reported,
      @Nullable Throwable error,
      boolean changedSomething,
      boolean sawLoss) {
    if (reported != null) {
      return reported;
    }
    if (error == null) {
      return sawLoss ? Outcome.UNKNOWN : Outcome.APPLIED;
    }
    if (!Errors.meansNotApplied(tool, error)) {
      return Outcome.UNKNOWN;
    }
    return changedSomething ? Outcome.PARTIAL : Outcome.NOT_APPLIED;
  }

  /** Whether the cap counts it: it failed, and may be tried again. */
  static boolean countsTowardCap(Tool tool, Outcome outcome) {
    return tool.kind() == Tool.Kind.MUTATING
        ? outcome == Outcome.NOT_APPLIED
        : outcome != Outcome.APPLIED;
  }

  /**
   * An unkeyed success in a request is remembered by its receipts, so it needs no longer window.
   */
  static Windows windows(Settings settings, Tool tool, boolean keyed, List<Run> runs) {
    long request = 0;
    for (int i = 0; i < runs.size(); i++) {
      request = Math.max(request, runs.get(i).keep);
    }
    long longest = Math.max(tool.dedupe(), request);
    if (keyed) {
      long window = Math.max(settings.keyWindow().toNanos(), longest);
      return new Windows(window, window, window);
    }
    return new Windows(
        Math.max(settings.window().toNanos(), longest),
        Math.max(settings.settledWindow().toNanos(), tool.dedupe()),
        tool.dedupe());
  }
}
