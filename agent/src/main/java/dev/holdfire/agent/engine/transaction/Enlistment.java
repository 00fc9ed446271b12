package dev.holdfire.agent.engine.transaction;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.call.Settlement;
import dev.holdfire.agent.engine.call.TransactionPart;
import dev.holdfire.agent.engine.journal.Claim;
import dev.holdfire.agent.engine.journal.UncommittedEntries;
import dev.holdfire.agent.engine.model.SqlKind;
import dev.holdfire.agent.engine.model.TransactionOutcome;
import dev.holdfire.agent.engine.policy.Rollbacks;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One write's part in the transactions in which it began. The lock of its book guards it. */
final class Enlistment implements TransactionPart {
  final Call call;

  /** Its place among the writes and savepoints of its thread. */
  final long position;

  private final TransactionBook book;
  private List<OpenTransaction> transactions;
  private final boolean isDeclaredOnTool;
  private final TransactionStack stack;
  private int stillOpen;
  private int brokersStillOpen;
  private @Nullable TransactionOutcome jointSoFar;
  private @Nullable TransactionOutcome jointWithoutBrokers;
  private SqlKind sqlSince = SqlKind.OTHER;
  private boolean endedAtSavepoint;
  private @Nullable TransactionOutcome outcome;
  private boolean hasWaited;

  // These are kept only while it waits, because the call is a frame, which may be kept for long.
  private @Nullable Claim claim;
  private @Nullable Provisional provisional;
  private List<Enlistment> repeats = List.of();

  Enlistment(
      Call call,
      TransactionBook book,
      List<OpenTransaction> transactions,
      TransactionStack stack,
      boolean isDeclaredOnTool) {
    this.call = call;
    this.book = book;
    this.transactions = transactions;
    this.stillOpen = transactions.size();
    this.brokersStillOpen = (int) transactions.stream().filter(OpenTransaction::isOfBroker).count();
    this.stack = stack;
    this.position = stack.enlist();
    this.isDeclaredOnTool = isDeclaredOnTool;
  }

  @Override
  public Object lock() {
    return book;
  }

  @Override
  public UncommittedEntries entries() {
    return book.entries;
  }

  @Override
  public boolean isDeclaredOnTool() {
    return isDeclaredOnTool;
  }

  @Override
  public @Nullable TransactionOutcome outcome() {
    return outcome;
  }

  @Override
  public SqlKind sqlSince() {
    return sqlSince;
  }

  @Override
  public boolean endedAtSavepoint() {
    return endedAtSavepoint;
  }

  @Override
  public void leaveThoseWithoutItsWork() {
    if (transactions.stream().allMatch(transaction -> transaction.mayHoldWorkSince(position))
        || isDeclaredToBeInThem()) {
      return;
    }
    List<OpenTransaction> kept = new ArrayList<>(1);
    for (OpenTransaction transaction : transactions) {
      if (transaction.mayHoldWorkSince(position)) {
        kept.add(transaction);
      } else {
        transaction.remove(this);
        stillOpen--;
      }
    }
    transactions = kept;
  }

  /** A tool that is {@code transactional} and has no other transaction must mean these. */
  private boolean isDeclaredToBeInThem() {
    return call.tool().transactional()
        && transactions.stream().noneMatch(OpenTransaction::mayHoldAnything)
        && !Settlement.factsOf(call).work().database().tookPart()
        && Settlement.factsOf(call).seen().transactions().isEmpty();
  }

  @Override
  public boolean isInAny() {
    return !transactions.isEmpty();
  }

  @Override
  public boolean holdsBack(@Nullable Claim held) {
    if (isInAny()
        && outcome == null
        && call.attempt().runs()
        && call.outcome() != Outcome.NOT_APPLIED) {
      claim = held;
      book.beginWaiting(this, held);
      hasWaited = true;
      return true;
    }
    // A repeat that was replayed or refused shares the outcome of the write that it met.
    Enlistment met = call.attempt().runs() ? null : book.waitingAs(call.id());
    if (met == null) {
      drop();
      return false;
    }
    leaveTransactions();
    if (met.repeats.isEmpty()) {
      met.repeats = new ArrayList<>();
    }
    met.repeats.add(this);
    hasWaited = true;
    return true;
  }

  @Override
  public void waitWith(Provisional ended) {
    provisional = ended;
  }

  @Override
  public boolean hasWaited() {
    return hasWaited;
  }

  @Override
  public void drop() {
    leaveTransactions();
    book.remove(this);
  }

  /** One of its transactions has ended, or rolled back past it. True if that has concluded it. */
  boolean transactionEnded(
      OpenTransaction ended, TransactionOutcome latest, @Nullable Throwable failure) {
    synchronized (book) {
      if (!hasWaited && jointSoFar == null) {
        leaveThoseWithoutItsWork();
      }
      if (!transactions.contains(ended)) {
        return false;
      }
      jointSoFar = Rollbacks.joint(jointSoFar, latest);
      stillOpen--;
      if (ended.isOfBroker()) {
        brokersStillOpen--;
      } else {
        jointWithoutBrokers = Rollbacks.joint(jointWithoutBrokers, latest);
      }
      TransactionOutcome joint = outcome == null ? finalOutcome(jointSoFar) : null;
      endedAtSavepoint |= !ended.hasEnded();
      if (joint == null) {
        return false;
      }
      outcome = joint;
      sqlSince = stack.sqlSince(position);
      drop();
      if (hasWaited) {
        conclude(joint, failure);
      }
      return hasWaited;
    }
  }

  /** Null while a transaction that is still open could change it. */
  private @Nullable TransactionOutcome finalOutcome(TransactionOutcome ofAll) {
    if (transactions.size() == 1) {
      return ofAll;
    }
    Rollbacks.Facts write = Settlement.factsOf(call);
    TransactionOutcome joint = ofAll;
    if (hasWaited
        && Rollbacks.staysOutOfBrokers(write)
        && (jointWithoutBrokers != null || stillOpen > brokersStillOpen)) {
      if (jointWithoutBrokers == null
          || (jointWithoutBrokers.isUndone() && stillOpen == brokersStillOpen)) {
        return jointWithoutBrokers;
      }
      joint = jointWithoutBrokers;
    }
    return stillOpen > 0 && Rollbacks.awaitsOthers(write, joint) ? null : joint;
  }

  private void conclude(TransactionOutcome joint, @Nullable Throwable failure) {
    try {
      book.conclude(this, claim, repeats, joint, failure);
    } finally {
      for (Enlistment repeat : repeats) {
        repeat.provisional = null;
        book.remove(repeat);
      }
      claim = null;
      provisional = null;
      repeats = List.of();
    }
  }

  Provisional provisional() {
    return Objects.requireNonNull(provisional);
  }

  private void leaveTransactions() {
    transactions.forEach(transaction -> transaction.remove(this));
  }
}
