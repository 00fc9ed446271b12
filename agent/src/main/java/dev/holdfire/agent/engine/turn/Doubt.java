package dev.holdfire.agent.engine.turn;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.journal.Journal;
import dev.holdfire.agent.engine.journal.Verdicts;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.ledger.Verdict;
import dev.holdfire.agent.log.Log;
import java.util.UUID;

/** The write in doubt for which a call has been refused, as that call found it in the ledger. */
public final class Doubt {
  private static final Verdict BY_PERSON =
      Verdict.ofOperator("elicitation", "The person at the MCP host said so.");

  private final Journal journal;
  private final Digest key;
  private final Entry seen;

  Doubt(Journal journal, Digest key, Entry seen) {
    this.journal = journal;
    this.key = key;
    this.seen = seen;
  }

  public UUID invocation() {
    return seen.id();
  }

  /** It changes with each attempt that runs, so that an old answer cannot settle a new doubt. */
  public String stamp() {
    return Digest.of(key, seen.fence()).toString();
  }

  /** It does nothing if the call has been run or settled while the person was asked. */
  public void settleByPerson(boolean hasHappened) {
    settle(hasHappened ? Outcome.APPLIED : Outcome.NOT_APPLIED, BY_PERSON);
  }

  /**
   * A probe has found it, and has no result to give. So the identical call goes on being refused.
   */
  void settleAsFound() {
    settle(Outcome.APPLIED, new Verdict("probe", null, true));
  }

  private void settle(Outcome outcome, Verdict verdict) {
    try {
      if (new Verdicts(journal).resolveAsSeen(key, seen, outcome, verdict)) {
        Log.info(
            "resolved",
            () ->
                "Invocation %s was resolved as %s, by %s."
                    .formatted(seen.id(), outcome, verdict.by()));
      }
    } catch (LedgerException unavailable) {
      // The next admission finds the doubt or the outage, and says so.
    }
  }
}
