package dev.holdfire.agent.engine.policy;

import dev.holdfire.Outcome;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.frame.RequestRun;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Origin;
import dev.holdfire.agent.ledger.Reason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether an attempt at a write runs: the table "The decision" in docs/calls.md. */
public final class Decisions {
  /**
   * What is known as an attempt begins.
   *
   * @param earlier the identical call's entry or receipt, if its window has not passed
   * @param boundArguments what the caller's key is bound to; null without a key
   * @param isKnownRepeat whether the earlier call is of an earlier run of the same request, was in
   *     doubt until this attempt's probe found it, or is one that this attempt has waited for
   * @param isAtCap whether the failures of the earlier call have reached the cap
   * @param isNewTick whether the tool has no key and no arguments, and this is the first call to it
   *     in a tick of a periodic task
   */
  public record Facts(
      Tool tool,
      @Nullable Entry earlier,
      @Nullable Digest boundArguments,
      boolean isKnownRepeat,
      boolean isAtCap,
      boolean isNewTick,
      long now) {}

  private Decisions() {}

  public static Decision admit(Facts facts) {
    Entry earlier = facts.earlier;
    if (earlier == null) {
      return Decision.RUN_NEW;
    }
    if (!earlier.origin().isBoundTo(facts.boundArguments)) {
      return earlier.outcome() == Outcome.NOT_APPLIED
          ? Decision.RUN_NEW
          : Decision.REFUSE_KEY_REUSE;
    }
    Ending ending = earlier.ending();
    if (earlier.running() || ending == null) {
      return Decision.REFUSE_RUNNING;
    }
    if (facts.isNewTick && ending.outcome() != Outcome.APPLIED && !mayHaveLostAnswer(ending)) {
      return Decision.RUN_NEW;
    }
    return switch (ending.outcome()) {
      case UNKNOWN, PARTIAL ->
          facts.tool.kind() == Tool.Kind.IDEMPOTENT
              ? again(facts.isAtCap)
              : Decision.REFUSE_IN_DOUBT;
      case NOT_APPLIED -> again(facts.isAtCap);
      case APPLIED -> {
        if (facts.isKnownRepeat || facts.now - ending.at() < earlier.origin().windows().replay()) {
          yield Decision.REPLAY;
        }
        yield earlier.twinRefused() && !facts.isNewTick
            ? Decision.REFUSE_APPLIED
            : Decision.RUN_NEW;
      }
    };
  }

  private static boolean mayHaveLostAnswer(Ending ending) {
    if (!ending.outcome().isInDoubt()) {
      return false;
    }
    Reason reason = ending.reason();
    // A record of release 0.1.0 has no reason. A tool that reports UNKNOWN has lost an answer.
    return reason == null
        || reason == Reason.LOST_ANSWER
        || reason == Reason.CRASHED
        || (reason == Reason.DECLARED && ending.outcome() == Outcome.UNKNOWN)
        || ending.items().containsValue(Outcome.UNKNOWN);
  }

  /** The decision for a further attempt of an invocation that is safe to try again. */
  public static Decision again(boolean isAtCap) {
    return isAtCap ? Decision.REFUSE_AT_CAP : Decision.RUN_AGAIN;
  }

  /** Whether a success of this call could be replayed, so that its result is worth keeping. */
  public static boolean mayBeReplayed(Tool tool, boolean hasKey, boolean isInRequest) {
    return hasKey || tool.dedupe() > 0 || tool.waitLimit() > 0 || isInRequest;
  }

  /**
   * For how long a call's entry counts. An unkeyed success in a request needs no longer window,
   * because its receipts remember it.
   */
  public static Origin.Windows windows(Tool tool, boolean hasKey, List<RequestRun> runs) {
    long longest = tool.dedupe();
    for (int i = 0; i < runs.size(); i++) {
      longest = Math.max(longest, runs.get(i).keep());
    }
    if (hasKey) {
      long window = Math.max(tool.keyWindow().toNanos(), longest);
      return new Origin.Windows(window, window, window);
    }
    return new Origin.Windows(
        Math.max(tool.window().toNanos(), longest),
        Math.max(Settings.settled(tool.window()).toNanos(), tool.dedupe()),
        tool.dedupe());
  }
}
