package dev.holdfire.agent.engine.call;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.journal.Journal;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.policy.Refusals;
import dev.holdfire.agent.engine.policy.Users;
import dev.holdfire.agent.engine.signal.Pending;
import dev.holdfire.agent.engine.tool.CallInputs;
import dev.holdfire.agent.engine.tool.ToolMethod;
import dev.holdfire.agent.heap.RecentObjects;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Entry;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The steps in the life of a call, for whoever runs its body. */
public final class Calls {
  private final Clock clock;
  private final RecentObjects recent;
  private final Journal journal;
  private final Admission admission;
  private final Settlement settlement;
  private final Recording recording;
  private final PendingCalls pending;

  public Calls(
      Clock clock,
      RecentObjects recent,
      Journal journal,
      Admission admission,
      Settlement settlement,
      Recording recording,
      PendingCalls pending) {
    this.clock = clock;
    this.recent = recent;
    this.journal = journal;
    this.admission = admission;
    this.settlement = settlement;
    this.recording = recording;
    this.pending = pending;
  }

  public Call create(
      ToolMethod method,
      @Nullable Object receiver,
      @Nullable Object[] arguments,
      @Nullable Frame parent) {
    return new Call(method, new CallInputs(receiver, arguments, recent), parent, clock, journal);
  }

  /** Decides whether it runs. Whatever the answer, the call must be settled or withdrawn. */
  public Admitted admit(Call call) {
    return admission.admit(call);
  }

  /** Ends it with what its body gave. It never throws, and does nothing a second time. */
  public void settle(Call call, @Nullable Object result, @Nullable Throwable error) {
    settlement.settle(call, result, error);
  }

  /** Ends a call that is replayed, and returns the stored result. */
  public @Nullable Object settleReplay(Call call, Admitted admitted) {
    Object value = Objects.requireNonNull(admitted.replay()).value();
    settlement.settle(call, value, null);
    return value;
  }

  /** Ends a call that is refused, and returns the exception for its caller. */
  public RuntimeException settleRefusal(Call call, Admitted admitted) {
    RuntimeException refusal = call.method().exception(Refusals.of(factsOf(call, admitted)));
    Asking asking = call.asking();
    if (admitted.endsTurn() && asking != null) {
      asking.endTurnWith(refusal);
    }
    settlement.settleRefusal(call, admitted, refusal);
    return refusal;
  }

  /** Leaves a call running after its body. It never throws: after a fault, the call is in doubt. */
  public void await(Call call, Pending<?> awaited) {
    try {
      pending.add(call, awaited);
    } catch (Throwable fault) {
      settlement.settle(call, null, fault);
    }
  }

  public void stopAwaiting(Call call) {
    pending.remove(call);
  }

  /** Takes back the admission of a call that was no attempt. It throws if the ledger is down. */
  public void withdraw(Call call) {
    settlement.withdraw(call);
  }

  /** The identical call that waits for its future or subscription, if there is one. */
  public @Nullable Call awaitedTwinOf(Call call) {
    return pending.identicalTo(call);
  }

  /** Notes that a call which was turned down on trial has been refused as a twin. */
  public void markAsTwin(Call call) {
    recording.markAsTwin(call);
  }

  private Refusals.Facts factsOf(Call call, Admitted admitted) {
    Entry earlier = admitted.earlier();
    boolean isAtCap = admitted.attempt().decision() == Decision.REFUSE_AT_CAP;
    return new Refusals.Facts(
        admitted.attempt(),
        earlier,
        earlier != null && Users.maySee(call.asker(), earlier),
        admitted.halt(),
        admitted.mismatch(),
        admitted.endsTurn(),
        isAtCap ? call.counts().find(call.identity().usersOwn(), clock.now()) : null,
        admitted.fault());
  }
}
