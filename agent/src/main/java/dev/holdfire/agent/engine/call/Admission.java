package dev.holdfire.agent.engine.call;

import dev.holdfire.agent.config.ScopeFrom;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.frame.FailureCount;
import dev.holdfire.agent.engine.frame.Requester;
import dev.holdfire.agent.engine.journal.EarlierCalls;
import dev.holdfire.agent.engine.journal.EarlierRuns;
import dev.holdfire.agent.engine.journal.Journal;
import dev.holdfire.agent.engine.journal.Receipts;
import dev.holdfire.agent.engine.journal.UnheardSuccesses;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.LostWrite;
import dev.holdfire.agent.engine.model.Telemetry;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.policy.Duplicates;
import dev.holdfire.agent.engine.policy.Halts;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.log.Log;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides one attempt: by the frames around it first, and then by the ledger or the cap. */
public final class Admission {
  private final Settings settings;
  private final Clock clock;
  private final Telemetry telemetry;
  private final TransactionPart.Source transactions;
  private final PendingCalls pending;
  private final Journal journal;
  private final EarlierCalls earlierCalls;
  private final LedgerAdmission.Parts ledger;

  public Admission(
      Settings settings,
      Clock clock,
      Telemetry telemetry,
      Journal journal,
      Recording recording,
      Probing probing,
      PendingCalls pending,
      TransactionPart.Source transactions) {
    this.settings = settings;
    this.clock = clock;
    this.telemetry = telemetry;
    this.transactions = transactions;
    this.pending = pending;
    this.journal = journal;
    this.earlierCalls = new EarlierCalls(journal, clock);
    this.ledger =
        new LedgerAdmission.Parts(
            clock,
            telemetry,
            journal,
            earlierCalls,
            new Receipts(journal),
            new EarlierRuns(journal, clock),
            new UnheardSuccesses(journal, clock),
            recording,
            probing);
  }

  /** Never throws. After a fault a read goes on, and a write is refused as it cannot be held. */
  Admitted admit(Call call) {
    Admitted admitted;
    LedgerAdmission byLedger = null;
    try {
      admitted = byFrames(call);
      if (admitted == null || isOnlyObservedHalt(call, admitted)) {
        byLedger = call.isRecorded() ? new LedgerAdmission(ledger, call) : null;
        admitted = under(admitted, byLedger != null ? byLedger(call, byLedger) : byCap(call));
      }
    } catch (Throwable fault) {
      admitted = afterFault(call, fault, byLedger == null ? null : byLedger.lastSeen());
    }
    call.showAs(admitted.attempt(), telemetry);
    call.admit(admitted, duplicateSource(call, admitted));
    Asking asking = call.asking();
    if (asking != null && admitted.attempt().runs()) {
      asking.answerRuns(call);
    }
    return admitted;
  }

  /** The refusal that the frames around the call demand, if any. */
  private @Nullable Admitted byFrames(Call call) {
    call.inputs().readKey(call.tool());
    warnIfScopeIsMissing(call);
    TransactionPart part = call.tool().isDeclaredWrite() ? transactions.enlist(call) : null;
    if (part != null) {
      call.join(part);
    }
    Admitted refusedForKey = byServedRequest(call);
    if (refusedForKey != null || call.parent() == null) {
      return refusedForKey;
    }
    if (call.tool().isWrite() && !call.beginWatchers().addAll(call.enteredAt())) {
      return refuseAsNew(call, Decision.REFUSE_ABANDONED);
    }
    Halts.Halt halt = haltOf(call);
    Asking asking = call.asking();
    boolean endsTurn = asking != null && asking.isOnceTooOften(call.loopKey(halt), call.tool());
    return halt != null || endsTurn ? refuseForTurn(call, halt, endsTurn) : null;
  }

  /** Names the served request around a write, and refuses the write if that has a bad key. */
  private @Nullable Admitted byServedRequest(Call call) {
    Requester requester = call.tool().isDeclaredWrite() ? Requester.of(call) : null;
    if (requester == null) {
      return null;
    }
    requester.settleName(call.caller());
    String fault = requester.keyFault();
    return fault == null
        ? null
        : refuseAsNew(call, Decision.REFUSE_BAD_KEY).after(new IllegalArgumentException(fault));
  }

  /** The identical call's entry is read only so that the refusal can tell of its doubt. */
  private Admitted refuseAsNew(Call call, Decision decision) {
    Entry earlier = call.isRecorded() ? find(call).entry() : null;
    return Admitted.of(Attempt.first(call.tool(), call.id(), decision), call.enteredAt())
        .meeting(null, earlier, List.of());
  }

  private Halts.@Nullable Halt haltOf(Call call) {
    if (!call.tool().isDeclaredWrite()) {
      return null;
    }
    List<LostWrite> losses = new ArrayList<>(0);
    call.tellOuter(frame -> losses.addAll(frame.lostWrites()));
    return losses.isEmpty()
        ? null
        : Halts.find(
            settings.onDoubt(), call.tool(), call.isRecorded() ? call.identity() : null, losses);
  }

  /** A rewording is an attempt of the call that was lost. Any other halted call is a new one. */
  private Admitted refuseForTurn(Call call, Halts.@Nullable Halt halt, boolean endsTurn) {
    Digest key = null;
    if (call.isRecorded() && call.bodyRun() == null) {
      key = halt == null ? find(call).key() : halt.isRewording() ? halt.lost().ledgerKey() : null;
    }
    Entry earlier = key == null ? null : countAttemptAt(key);
    FailureCount count = call.counts().find(call.loopKey(halt), call.enteredAt());
    Tool tool = call.tool();
    Attempt last =
        earlier != null ? Attempt.lastOf(tool, earlier) : count != null ? count.last() : null;
    Decision decision = endsTurn ? Decision.REFUSE_AT_CAP : Decision.REFUSE_IN_DOUBT;
    Attempt refused =
        last == null ? Attempt.first(tool, call.id(), decision) : last.next(tool, decision);
    return Admitted.of(refused, call.enteredAt())
        .meeting(key, earlier, List.of())
        .forbiddenByTurn(refused, halt, endsTurn);
  }

  /** Such a call runs, and needs an entry of its own, or its real duplicates would go unseen. */
  private static boolean isOnlyObservedHalt(Call call, Admitted refused) {
    Halts.Halt halt = refused.halt();
    return !call.tool().enforced() && halt != null && !halt.isRewording();
  }

  /** Shows an observed halt on a call that nothing else would have stopped. */
  private static Admitted under(@Nullable Admitted halted, Admitted own) {
    return halted == null || !own.attempt().decision().isRun()
        ? own
        : own.forbiddenByTurn(
            own.attempt().withDecision(halted.attempt().decision()),
            halted.halt(),
            halted.endsTurn());
  }

  private Admitted byLedger(Call call, LedgerAdmission admission) {
    Admitted admitted;
    do {
      pending.catchUp(call);
      admitted = admission.tryToDecide();
    } while (admitted == null);
    return admitted;
  }

  private Admitted byCap(Call call) {
    Tool tool = call.tool();
    boolean needsDigest =
        tool.isWrite()
            || call.method().returnsFuture()
            || call.counts().mayHave(tool, call.enteredAt());
    if (!needsDigest || !call.isUnderCap()) {
      return Admitted.of(call.attempt(), call.enteredAt());
    }
    pending.catchUp(call);
    return new Continuation(call, clock).ofNewCall(null);
  }

  /** A claim that was made is ended, as not applied, when the refusal is settled. */
  private static Admitted afterFault(Call call, Throwable fault, @Nullable Entry lastSeen) {
    Tool tool = call.tool();
    if (!(fault instanceof LedgerException)) {
      Log.fault("A call to " + tool.name() + " could not be checked", fault);
    }
    Decision decision = tool.isDeclaredWrite() ? Decision.REFUSE_UNRECORDED : Decision.RUN_NEW;
    return Admitted.of(Attempt.first(tool, call.id(), decision), call.enteredAt())
        .meeting(null, lastSeen, List.of())
        .after(fault);
  }

  private EarlierCalls.Found find(Call call) {
    return earlierCalls.find(call.identity(), call.isPerUser(), false);
  }

  private @Nullable Entry countAttemptAt(Digest key) {
    Entry entry = earlierCalls.at(key);
    while (entry != null && !journal.countAttempt(key, entry, false)) {
      entry = earlierCalls.at(key);
    }
    return entry;
  }

  private static @Nullable String duplicateSource(Call call, Admitted admitted) {
    Tool tool = call.tool();
    if (tool.enforced() || !tool.isUnsafeToRepeat()) {
      return null;
    }
    return Duplicates.source(
        new Duplicates.Facts(
            admitted.attempt().decision(),
            call.hasKey(),
            admitted.halt(),
            call.asking() != null,
            call.askOuter(frame -> frame.observedCallBegins(tool))));
  }

  private static void warnIfScopeIsMissing(Call call) {
    ScopeFrom from = call.tool().scopeFrom();
    if (from.givesScope() && call.scope().isEmpty()) {
      Log.warnOnce(
          "A call to %s has no %s, which holdfire.scope-from asks for. All such calls share the default scope."
              .formatted(call.tool().name(), from.describeValue()));
    }
  }
}
