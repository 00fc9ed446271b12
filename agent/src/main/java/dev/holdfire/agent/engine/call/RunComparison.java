package dev.holdfire.agent.engine.call;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.RequestRun;
import dev.holdfire.agent.engine.journal.EarlierRuns;
import dev.holdfire.agent.engine.journal.RequestWrites;
import dev.holdfire.agent.engine.policy.Mismatches;
import dev.holdfire.agent.engine.policy.Users;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.ledger.Origin;
import dev.holdfire.agent.ledger.Origin.Slot.Keeps;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares one write with what the other runs of its requests have written with that tool. */
final class RunComparison {
  private final Call call;
  private final EarlierRuns earlierRuns;
  private final Settings.OnMismatch setting;
  private final List<InRun> runs = new ArrayList<>(1);

  /** The dispatch around it, if that is a model's. The write's arguments are then that model's. */
  private final @Nullable Asking model;

  private static final class InRun {
    final RequestRun run;
    final RequestWrites writes;
    final boolean mayRefuse;
    RequestWrites.@Nullable Position position;

    InRun(RequestRun run, RequestWrites writes, boolean mayRefuse) {
      this.run = run;
      this.writes = writes;
      this.mayRefuse = mayRefuse;
    }
  }

  /** The entry of an earlier call that the write may be in other words. */
  record Difference(Entry earlier, boolean isRefused) {}

  RunComparison(Call call, EarlierRuns earlierRuns) {
    this.call = call;
    this.earlierRuns = earlierRuns;
    this.setting = call.tool().onMismatch();
    Asking asking = Frame.nearest(Asking.class, call.parent());
    this.model = asking != null && asking.modelsResponse() != null ? asking : null;
    for (RequestRun run : call.runs()) {
      if (run.mayDiffer()) {
        runs.add(
            new InRun(
                run,
                earlierRuns.writesOf(run, call.scopedTool(), call.enclosingWrite()),
                Mismatches.mayRefuse(setting, model != null, run.isServed())));
      }
    }
  }

  boolean isByModel() {
    return model != null;
  }

  /** The write is a further attempt of this invocation. */
  void meet(UUID invocation) {
    for (InRun in : runs) {
      in.writes.meet(invocation);
      watchAnswer(in, true);
    }
  }

  /** For a write that matches no earlier call. Null if all of those are matched. */
  @Nullable Difference find() {
    Difference found = null;
    for (InRun in : runs) {
      for (RequestWrites.Made made : in.writes.unmatchedBy(call.identity())) {
        if (in.run.isFirst() || !Users.meets(call.identity().user(), made.user())) {
          continue;
        }
        boolean refuses =
            in.mayRefuse
                && Mismatches.refuses(setting, model != null, () -> hasOnlyFailed(in, made));
        Entry earlier = refuses || found == null ? in.writes.entryOf(made) : null;
        if (earlier != null && refuses) {
          return new Difference(earlier, !isAskedForAgain(in));
        }
        if (earlier != null) {
          watchAnswer(in, true);
          found = new Difference(earlier, false);
        }
      }
    }
    return found;
  }

  /** Finds the write's position in each request, and returns the slots that its claim must have. */
  List<Origin.Slot> takePositions() {
    for (InRun in : runs) {
      Keeps keeps = !in.mayRefuse ? Keeps.HINT : model != null ? Keeps.RESULT : Keeps.FACT;
      in.position = in.writes.positionFor(call.identity(), keeps);
      watchAnswer(in, false);
    }
    return positions();
  }

  List<Origin.Slot> positions() {
    return runs.stream()
        .flatMap(in -> Stream.ofNullable(in.position))
        .map(RequestWrites.Position::slot)
        .toList();
  }

  /**
   * Shows the claimed call to the runs that it may refuse, before its body can crash. False if one
   * of them was quicker, so that the comparison must be made again.
   */
  boolean markBeforeRunning(long now) {
    return runs.stream().allMatch(in -> !in.mayRefuse || mark(in, now));
  }

  /** Where only the log would tell, a success is spared that write, and a failure makes it late. */
  void markAfterFailure(long now) {
    try {
      runs.stream().filter(in -> !in.mayRefuse).forEach(in -> mark(in, now));
    } catch (LedgerException unavailable) {
      // The call's own entry holds its repeats, and the log has told of the ledger.
    }
  }

  private boolean mark(InRun in, long now) {
    return in.position == null
        || in.writes.mark(in.position, call.identity(), call.attempt(), call.asker(), now);
  }

  private boolean hasOnlyFailed(InRun in, RequestWrites.Made earlier) {
    return !earlier.isInDoubt() && earlierRuns.hasOnlyFailed(in.run, call.tool().name(), earlier);
  }

  private void watchAnswer(InRun in, boolean isRepeat) {
    if (in.run.isServed() && setting == Settings.OnMismatch.AUTO) {
      earlierRuns.watchAnswer(in.run, call.tool().name(), isRepeat);
    }
  }

  /**
   * Whether the model has read this refusal, and asks for the very same call in a later response.
   */
  private boolean isAskedForAgain(InRun in) {
    if (model == null) {
      return false;
    }
    // A write inside the model's tool may draw a fresh id, so the model's own arguments count.
    Call asked = call;
    for (Call outer = call.outerCall(); outer != null; outer = outer.outerCall()) {
      asked = outer.asking() == model ? outer : asked;
    }
    Object response = Objects.requireNonNull(model.modelsResponse());
    Digest refusal = Digest.of(asked.identity().usersOwn(), call.tool().id());
    return !response.equals(in.run.note(refusal, Object.class, () -> response));
  }
}
