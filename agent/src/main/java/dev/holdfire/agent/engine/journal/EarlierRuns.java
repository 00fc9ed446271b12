package dev.holdfire.agent.engine.journal;

import dev.holdfire.agent.engine.frame.RequestRun;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.ledger.Origin;
import dev.holdfire.agent.log.Log;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds what the other runs of a request have written, and how those of a served one ended. */
public final class EarlierRuns {
  private static final Digest ENDING = Digest.of("ending");

  private final Journal journal;
  private final Ledger ledger;
  private final Clock clock;

  public EarlierRuns(Journal journal, Clock clock) {
    this.journal = journal;
    this.ledger = journal.view();
    this.clock = clock;
  }

  /**
   * The writes of one tool in this run's request.
   *
   * @param scopedTool what tells this tool in this scope from all others
   * @param enclosingWrite the recorded write around them, whose replay skips them
   */
  public RequestWrites writesOf(
      RequestRun run, List<String> scopedTool, @Nullable UUID enclosingWrite) {
    Digest request = Digest.of(scopedTool, run.request());
    Digest name = Digest.of(request, enclosingWrite);
    return run.note(
        name, RequestWrites.class, () -> new RequestWrites(journal, run, name, request.first()));
  }

  /**
   * Records how a served run will have ended, where that could let a later run make other writes.
   *
   * @param isRepeat whether it has met a call that was made before
   */
  public void watchAnswer(RequestRun run, String tool, boolean isRepeat) {
    Ended ended = run.note(ENDING, Ended.class, () -> watch(run, tool));
    if (isRepeat) {
      ended.isRepeat = true;
    }
  }

  /** Whether the run that made this call failed, and no run of its request has succeeded since. */
  public boolean hasOnlyFailed(RequestRun run, String tool, RequestWrites.Made made) {
    Ended ended = run.note(ENDING, Ended.class, () -> watch(run, tool));
    return ended.failedRuns.computeIfAbsent(
        made.run(),
        serial -> ledger.get(failureOf(run, serial)) != null && ledger.get(successOf(run)) == null);
  }

  private static final class Ended {
    final Map<Long, Boolean> failedRuns = new ConcurrentHashMap<>();
    volatile boolean isRepeat;
  }

  /** A first run that succeeds costs no write: a run with no record of a failure has not failed. */
  private Ended watch(RequestRun run, String tool) {
    Ended ended = new Ended();
    run.whenAnswered(
        isSuccess -> {
          if (!isSuccess || ended.isRepeat) {
            record(run, tool, isSuccess ? successOf(run) : failureOf(run, run.serial()));
          }
        });
    return ended;
  }

  private void record(RequestRun run, String tool, Digest key) {
    try {
      journal.replaceNote(
          key, null, Notes.of(tool, new Origin.Slot(key, run.serial(), run.keep()), clock.now()));
    } catch (LedgerException fault) {
      Log.warn(
          "unrecorded",
          () -> "The end of a served request is not recorded: " + fault.getMessage() + ".");
    }
  }

  private static Digest failureOf(RequestRun run, long serial) {
    return Digest.of(ENDING, run.request(), serial);
  }

  private static Digest successOf(RequestRun run) {
    return Digest.of(ENDING, run.request());
  }
}
