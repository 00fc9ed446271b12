package dev.holdfire.agent.engine.call;

import dev.holdfire.agent.engine.journal.Claim;
import dev.holdfire.agent.engine.journal.UncommittedEntries;
import dev.holdfire.agent.engine.model.SqlKind;
import dev.holdfire.agent.engine.model.TransactionOutcome;
import dev.holdfire.agent.engine.model.WriteRecord;
import org.jspecify.annotations.Nullable;

/** A write's part in the transactions around it, as admission and settlement need it. */
public interface TransactionPart {
  /** Knows the transactions that are open on each thread. */
  interface Source {
    /** Makes a write part of those around this thread. Null if there are none. */
    @Nullable TransactionPart enlist(Call write);
  }

  /**
   * What is needed to end a write again, when its outcome is final.
   *
   * @param result only if spans are to show it
   * @param isCounted whether the cap has been told already
   */
  record Provisional(
      WriteRecord record, @Nullable Object result, @Nullable Throwable error, boolean isCounted) {}

  /** What the transaction holds as it ends. It is always taken before the call's own lock. */
  Object lock();

  UncommittedEntries entries();

  /** Whether the tool's own method is declared to run in the transaction. */
  boolean isDeclaredOnTool();

  /** Null until the transactions have ended, which may be before the write's future does. */
  @Nullable TransactionOutcome outcome();

  /** The most that any statement may have done between the write's start and that outcome. */
  SqlKind sqlSince();

  /** Whether that outcome is of a rollback to a savepoint. */
  boolean endedAtSavepoint();

  /** Told once the body has run. Leaves the transactions that can hold nothing that it did. */
  void leaveThoseWithoutItsWork();

  /** False if it has left them all, so that its outcome is its own. */
  boolean isInAny();

  /** Told as the write ends. True if its outcome has to wait, and {@link #waitWith} must follow. */
  boolean holdsBack(@Nullable Claim claim);

  void waitWith(Provisional provisional);

  /** Whether it has ended with an outcome that held only for the time being. */
  boolean hasWaited();

  /** The call has turned out to be no attempt. */
  void drop();
}
