package dev.holdfire.agent.engine.evidence;

import dev.holdfire.agent.engine.model.BoundedMap;
import dev.holdfire.agent.engine.model.DatabaseWork;
import dev.holdfire.agent.engine.model.Errors;
import dev.holdfire.agent.engine.model.Evidence;
import dev.holdfire.agent.engine.model.HarmlessStep;
import dev.holdfire.agent.engine.model.SendOutcome;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one call has done outside the heap, as far as hooks have seen it. */
public final class Steps {
  /** Stands for a library that works on top of whichever client. */
  public static final String ANY_CLIENT = "";

  private static volatile boolean isAnyDriverUnseen;

  /** The latest outcome of each write by a client. It is null while the write is under way. */
  private final Map<Object, @Nullable SendOutcome> writes = new HashMap<>(0);

  private final Set<Object> readsUnderWay = new HashSet<>(0);
  private final Deque<WeakReference<Throwable>> errorsOfReads = new ArrayDeque<>(0);
  private final Handovers handovers = new Handovers();
  private final Set<String> clientsAtWork = new HashSet<>(0);
  private final Set<String> clientsThatReported = new HashSet<>(0);
  private final Rows rows = new Rows();
  private volatile boolean hasTrace;
  private volatile boolean sentMessage;
  private boolean hadWriteAccepted;
  private @Nullable HarmlessStep last;
  private @Nullable HarmlessStep lastTurnedAway;

  /** A part of a call that may be run again by itself, and so has to know of its own traces. */
  public interface Part {
    void trace();

    boolean hasTrace();
  }

  Steps() {}

  /** A database driver has no hooks, and so any call may have written through it. */
  public static void someStayUnseen() {
    isAnyDriverUnseen = true;
  }

  public static boolean areSomeUnseen() {
    return isAnyDriverUnseen;
  }

  public Rows rows() {
    return rows;
  }

  /** Notes a message that a broker's transaction may yet commit. */
  public void messageSent() {
    sentMessage = true;
    trace();
  }

  public boolean sentMessage() {
    return sentMessage;
  }

  /** A transaction was rolled back, with whatever its session had not sent yet. */
  public synchronized void transactionUndone() {
    if (rows.facts().tookPart()) {
      last = afterRollback();
    }
  }

  /** Whether it is known to have left a trace, so that a hook need not look for another. */
  public boolean hasTrace() {
    return hasTrace;
  }

  /** Notes something that may have had an effect. Nothing takes that back. */
  public void trace() {
    hasTrace = true;
  }

  public synchronized void harmless(HarmlessStep step) {
    last = step;
    if (step.isTurnedAway()) {
      lastTurnedAway = step;
    }
  }

  /** Work goes to another thread, in the call's frames. It must have finished by the call's end. */
  public void handedOver(Handovers.Work work) {
    if (!handovers.add(work)) {
      trace();
    }
  }

  public Handovers handovers() {
    return handovers;
  }

  /** A client's own code uses a socket or a thread. It accounts for that by reporting a request. */
  public synchronized void clientActed(String source) {
    clientsAtWork.add(source);
  }

  public synchronized void clientReported(String source) {
    clientsThatReported.add(source);
    clientsThatReported.add(ANY_CLIENT);
  }

  /** No hook sees what the call's work does from here on, so unfinished work is a trace. */
  public void callEnds(boolean hasFailed) {
    if (!hasTrace && !handovers.areFinished(mayProveHarmless(hasFailed))) {
      trace();
    }
  }

  private synchronized boolean mayProveHarmless(boolean hasFailed) {
    return (hasFailed || lastTurnedAway != null) && !activity().leftTrace();
  }

  /** A client sends a write, for the first time or again. */
  public synchronized void writeBegan(Object request) {
    SendOutcome earlier = writes.get(request);
    hadWriteAccepted |= earlier == SendOutcome.ANSWERED;
    if ((earlier != null && !earlier.invitesResend()) || !hasRoomFor(request)) {
      trace();
    } else {
      readsUnderWay.remove(request);
      writes.put(request, null);
    }
  }

  /** It may be told again for the same sending, when more is known. The last word counts. */
  public synchronized void writeEnded(Object request, SendOutcome how) {
    if (hasRoomFor(request)) {
      writes.put(request, how);
    } else {
      trace();
    }
    if (how.invitesResend()) {
      harmless(how == SendOutcome.NEVER_SENT ? HarmlessStep.NEVER_SENT : HarmlessStep.REJECTED);
    }
  }

  public synchronized void readBegan(Object request) {
    if (readsUnderWay.size() < BoundedMap.LIMIT) {
      readsUnderWay.add(request);
    }
    harmless(HarmlessStep.READ);
  }

  public synchronized void readEnded(Object request, SendOutcome how) {
    readsUnderWay.remove(request);
    // An interceptor may have turned what began as a write into a read, before it went out.
    writes.remove(request, null);
    harmless(
        switch (how) {
          case ANSWERED -> HarmlessStep.READ;
          case UNPROVEN, REJECTED, TURNED_AWAY, SERVER_ERROR -> HarmlessStep.FAILED_READ;
          case NEVER_SENT, LOST -> HarmlessStep.UNANSWERED_READ;
        });
  }

  /** The body has stopped waiting, perhaps for a read that is still under way. */
  public synchronized void waitTimedOut() {
    if (!readsUnderWay.isEmpty()) {
      harmless(HarmlessStep.UNANSWERED_READ);
    }
  }

  /** A read tool inside the call has thrown. That counts only if the call fails with it. */
  public synchronized void nestedReadFailed(Throwable error) {
    if (errorsOfReads.size() == BoundedMap.LIMIT) {
      errorsOfReads.removeFirst();
    }
    errorsOfReads.addLast(new WeakReference<>(error));
  }

  /** The call has failed with this error. */
  public synchronized void callFailed(Throwable error) {
    List<Throwable> chain = Errors.chain(error);
    if (errorsOfReads.stream().anyMatch(read -> chain.stream().anyMatch(read::refersTo))) {
      harmless(HarmlessStep.UNANSWERED_READ);
    } else if (Errors.wasNotPermitted(error)) {
      harmless(HarmlessStep.NEVER_SENT);
    }
  }

  synchronized Evidence.Activity activity() {
    DatabaseWork database = rows.facts();
    return new Evidence.Activity(
        hasTrace
            || !clientsThatReported.containsAll(clientsAtWork)
            || database.mayStand()
            || writes.values().stream().anyMatch(how -> how == null || !how.invitesResend()),
        hadWriteAccepted || writes.containsValue(SendOutcome.ANSWERED),
        database.wasUndone() ? afterRollback() : last,
        lastTurnedAway);
  }

  /** A step that failed says more about the call's error than the rollback that followed it. */
  private HarmlessStep afterRollback() {
    return last == null || last == HarmlessStep.READ ? HarmlessStep.ROLLED_BACK : last;
  }

  private boolean hasRoomFor(Object request) {
    return writes.size() < BoundedMap.LIMIT || writes.containsKey(request);
  }
}
