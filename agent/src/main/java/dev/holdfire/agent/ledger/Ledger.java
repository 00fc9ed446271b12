package dev.holdfire.agent.ledger;

import dev.holdfire.Outcome;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The latest invocation of each call, changed only by compare-and-set. Times are on the caller's
 * {@link Clock}. Whatever needs a store throws {@link LedgerException} while there is none.
 */
public interface Ledger {
  /** Null if there is none, or its window has passed. */
  @Nullable Entry get(Digest call);

  /** Whether to try a claim without a {@link #get}, which is dear and would likely find nothing. */
  default boolean isLikelyNew(Digest call) {
    return false;
  }

  /**
   * Stores {@code next} if the call's entry is still the one that {@link #get} gave. The ledger
   * then owns the objects that {@code next} holds.
   *
   * @param next null removes the entry
   * @throws LedgerException also if there is no room for a new running entry
   */
  boolean replace(Digest call, @Nullable Entry expected, @Nullable Entry next);

  /**
   * Ends an entry if it still has the fence of {@code seen}, whatever attempts were counted on it
   * since. A success leaves its {@link Entry#receipts} in the same step. The ledger then owns the
   * objects that the ending holds.
   *
   * @param verdict null if the attempt itself reports
   */
  boolean end(Digest call, Entry seen, Ending ending, @Nullable Verdict verdict);

  /**
   * Gives a verdict on a record whose hold is over, so that no call's entry changes.
   *
   * @param seen the state that the record must still have
   */
  boolean endOnRecord(UUID id, Records.State seen, Outcome outcome, Verdict verdict);

  /**
   * Makes a doubt's {@linkplain Entry#heldFor hold this long}. False if it has changed or ended.
   */
  boolean extend(Digest call, Entry seen, long window);

  /** Says how this process identifies a tool's calls, to a ledger that outlives it. Never waits. */
  default void declare(ToolIdentity tool) {}

  /** Notes how far a running batch has come, in a ledger that outlives the process. */
  default void noteItems(Digest call, Entry running, Map<String, Outcome> items) {}

  /** The call that an invocation belongs to, while that invocation is running or in doubt. */
  @Nullable Digest findUnsettled(UUID id);

  /**
   * The call whose hold a verdict on this invocation has settled. Null if it had expired before.
   */
  @Nullable Digest findResolved(UUID id);

  /**
   * The key of a user's entry that was set aside from this call and {@linkplain Entry#holdsRepeats
   * holds its repeats}, one that is running or in doubt for preference. A call with no user meets
   * it. Null if there is none.
   */
  @Nullable Digest findSetAside(Digest sharedCall);

  /**
   * Whether a receipt that another run left in this slot's request was forgotten early, so that the
   * lack of one in the slot proves nothing. Ask after looking for the receipt.
   *
   * @param user of the call that asks, who meets no other user's receipts
   */
  default boolean hasForgottenReceipts(Origin.Slot slot, long user) {
    return false;
  }

  /**
   * Says that a running entry waits for an open transaction. Transactions have a limit of their
   * own, so the entry takes no room from other calls until it ends.
   */
  default void noteUncommitted(Digest call) {}

  /** A result in the form in which this ledger replays it, or {@link Held#NOTHING}. */
  default Held keep(@Nullable Object result) {
    // The first caller uses a stream up.
    return Digest.isOneShot(result) ? Held.NOTHING : Held.of(result);
  }

  /**
   * What {@link #keep} was given, or null if that cannot be had.
   *
   * @param receiver whose class gives the declared type's variables their values
   */
  default Held.@Nullable Box restore(Held result, Type declared, @Nullable Object receiver) {
    return result.open();
  }

  /** Invocations that have ended in doubt and are still held. Running ones do not count. */
  long countInDoubt();

  /**
   * The tools that have calls in doubt, by name. It never waits for a store: a shared ledger gives
   * what it counted in the background, up to five seconds ago or before an outage.
   */
  Map<String, Doubts> doubtsByTool();

  /** False while writes are refused because the store is away, or full. It never waits. */
  boolean isAvailable();

  /** How many holds this process has seen expire in doubt since it started. */
  long countExpiredInDoubt();

  /** How many successes were forgotten for lack of room while they still held their repeats. */
  default long countForgotten() {
    return 0;
  }

  /** Lets go of what has expired in this process's memory. It never waits for a store. */
  void prune();

  /** What an operator can see of this ledger. */
  Records records();

  /**
   * Tells a shared store that this process exits: the calls that it still runs are in doubt from
   * now on, and no new one may begin.
   */
  default void leave() {}

  /** Gives back the connections to a store. No call may be under way, and none may follow. */
  default void close() {}

  /** Forgets everything, for an application's tests. False if it is durable, and so refuses. */
  default boolean clear() {
    return false;
  }
}
