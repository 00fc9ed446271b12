package dev.holdfire.agent.engine;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One write's part in the transaction in which it began. That transaction's lock guards it. */
final class Enlistment {
  final Transaction transaction;
  final Call call;

  /** Its place among the writes and savepoints of the transaction. */
  final long position;

  /** Whether the tool's own method is declared to run in it, and not only some caller. */
  final boolean isItsOwn;

  /** Set when the transaction ends or rolls back past it, which may be before its future ends. */
  @Nullable Fate fate;

  /** Whether it has ended with an outcome that holds only for the time being. */
  boolean isWaiting;

  // What is needed to end it again with the final outcome.
  @Nullable Claim claim;
  @Nullable WriteRecord record;
  @Nullable Object result;
  @Nullable Throwable error;
  boolean isCounted;

  /** The repeats in the same transaction that were replayed or refused, and share its outcome. */
  List<Enlistment> repeats = List.of();

  Enlistment(Transaction transaction, Call call, long position, boolean isItsOwn) {
    this.transaction = transaction;
    this.call = call;
    this.position = position;
    this.isItsOwn = isItsOwn;
  }

  void addRepeat(Enlistment repeat) {
    if (repeats.isEmpty()) {
      repeats = new ArrayList<>();
    }
    repeats.add(repeat);
  }

  /** The call is a frame, which may be kept for long. */
  void clear() {
    claim = null;
    record = null;
    result = null;
    error = null;
    repeats = List.of();
  }
}
