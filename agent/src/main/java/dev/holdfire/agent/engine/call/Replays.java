package dev.holdfire.agent.engine.call;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.journal.Place;
import dev.holdfire.agent.engine.journal.UnheardSuccesses;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.policy.Users;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Origin;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Answers one attempt from what an earlier call has left: with its result, or with a refusal. */
final class Replays {
  private final LedgerAdmission.Parts parts;
  private final Call call;
  private final Tool tool;
  private final Continuation continuation;
  private final boolean isTrial;

  private List<UnheardSuccesses.Found> unheard = List.of();
  private @Nullable UUID probed;
  private Held.@Nullable Box probedResult;

  /** The running call that this one has waited for as its repeat. */
  private @Nullable Entry awaited;

  Replays(LedgerAdmission.Parts parts, Call call, Continuation continuation) {
    this.parts = parts;
    this.call = call;
    this.tool = call.tool();
    this.continuation = continuation;
    this.isTrial = call.bodyRun() != null;
  }

  boolean hasProbed() {
    return probed != null;
  }

  /** The result is the probe's value, if that has settled the call as applied. */
  void probed(UUID invocation, Held.@Nullable Box result) {
    probed = invocation;
    probedResult = result;
  }

  void waitsFor(Entry running, List<Place> places) {
    awaited = isTwinOf(running, places) ? running : null;
  }

  /** Whether this attempt has probed that call or waited for it, and so is surely its repeat. */
  boolean isRepeatOf(Entry earlier) {
    return earlier.id().equals(probed) || awaited != null;
  }

  /** This attempt runs, after which an identical call to an unheard success may well be meant. */
  void dropUnheard() {
    if (!isTrial && !unheard.isEmpty()) {
      unheard.forEach(parts.unheard()::drop);
    }
  }

  /**
   * A success of the identical call that its caller never heard of, if a frame around it has one.
   */
  @Nullable Entry unheardSuccess() {
    if (call.parent() == null) {
      return null;
    }
    Digest own = call.identity().digest();
    unheard =
        call.askOuter(frame -> frame.unheardChannelOf(call)).stream()
            .distinct()
            .map(channel -> parts.unheard().find(channel, own))
            .toList();
    return unheard.stream()
        .map(UnheardSuccesses.Found::success)
        .filter(success -> success != null && isOwn(success))
        .findFirst()
        .orElse(null);
  }

  @Nullable Admitted deliver(Digest key, List<Place> places, Entry success, Decision decision) {
    // A ledger lets go of the result as the success is used up.
    Entry kept =
        success.endedWith(
            Ending.of(
                Outcome.APPLIED,
                parts.clock().now(),
                Objects.requireNonNull(success.ending()).result().copy()));
    Admitted admitted = answer(kept, decision).meeting(key, kept, places);
    boolean isDelivered =
        isTrial
            || unheard.stream()
                .map(UnheardSuccesses.Found::success)
                .filter(same -> same != null && same.id().equals(success.id()))
                .allMatch(parts.unheard()::deliver);
    if (isDelivered && !isTrial && admitted.replay() != null) {
      parts.journal().leaveReceipts(kept, places);
    }
    Objects.requireNonNull(kept.ending()).release();
    return isDelivered ? admitted : null;
  }

  @Nullable Admitted replayOrRefuse(
      Digest key, Entry earlier, List<Place> places, Decision decision) {
    Admitted admitted = answer(earlier, decision).meeting(key, earlier, places);
    boolean isTwin = decision == Decision.REFUSE_RUNNING && isTwinOf(earlier, places);
    boolean isCounted =
        (admitted.replay() != null && wasFoundInBackground(earlier))
            ? parts.journal().countReplayAndEndHold(key, earlier, tool.dedupe())
            : parts.journal().countAttempt(key, earlier, isTwin);
    if (!isCounted) {
      return null;
    }
    if (admitted.replay() != null) {
      parts.journal().leaveReceipts(earlier, places);
    }
    return admitted;
  }

  @Nullable Admitted meetReceipt(
      Digest key, List<Place> places, int index, Entry receipt, Decision decision) {
    Admitted admitted = answer(receipt, decision).meeting(key, receipt, places);
    if (isTrial) {
      return admitted;
    }
    boolean isReplayed = admitted.replay() != null;
    if (!parts.journal().useReceipt(places.get(index), receipt, isReplayed)) {
      return null;
    }
    if (isReplayed) {
      parts.journal().leaveReceipts(receipt, places.subList(0, index));
      for (Place place : places) {
        if (place.receipt() != null && place.receipt().id().equals(receipt.id())) {
          place.moveOn();
        }
      }
    }
    return admitted;
  }

  /** Such a success is replayed for longer than its tool asks, until somebody has heard of it. */
  private boolean wasFoundInBackground(Entry success) {
    return tool.hasProbe() && !call.hasKey() && success.origin().windows().replay() > tool.dedupe();
  }

  /** A replay for which there is no result is refused as already applied. */
  private Admitted answer(Entry earlier, Decision decision) {
    Held.Box result = decision == Decision.REPLAY ? resultOf(earlier) : null;
    Decision answer =
        decision == Decision.REPLAY && result == null ? Decision.REFUSE_APPLIED : decision;
    return continuation.after(Attempt.lastOf(tool, earlier), null, answer).replaying(result);
  }

  Held.@Nullable Box resultOf(Entry success) {
    if (!isOwn(success)) {
      return null;
    }
    Held.Box result =
        probedResult != null && success.id().equals(probed) ? probedResult : restored(success);
    if (result == null && awaited != null && !awaited.origin().slots().isEmpty()) {
      // A call in a request leaves its result with its receipts.
      Entry receipt = parts.earlierCalls().at(awaited.origin().slots().get(0).key());
      result = receipt != null && receipt.id().equals(success.id()) ? restored(receipt) : null;
    }
    return result != null && call.method().canReturn(result.value()) ? result : null;
  }

  private Held.@Nullable Box restored(Entry success) {
    return parts
        .earlierCalls()
        .resultOf(success, call.method().resultType(), call.inputs().receiver());
  }

  boolean isOwn(Entry entry) {
    return Users.maySee(call.asker(), entry);
  }

  /**
   * Whether a refused call is to be refused once more after the running one has succeeded. That of
   * an overlapping run meets the receipt instead, and that of another message is another call.
   */
  private static boolean isTwinOf(Entry running, List<Place> places) {
    List<Origin.Slot> theirs = running.origin().slots();
    for (Place mine : places) {
      Origin.Slot slot = mine.slot();
      boolean isOverlappingRun =
          theirs.stream()
              .anyMatch(other -> other.key().equals(slot.key()) && other.run() != slot.run());
      boolean isOtherMessage =
          mine.run().isDelivery() && theirs.stream().noneMatch(other -> other.run() == slot.run());
      if (isOverlappingRun || isOtherMessage) {
        return false;
      }
    }
    return true;
  }
}
