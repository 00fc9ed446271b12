package dev.holdfire.agent.engine.frame;

import dev.holdfire.agent.engine.model.BoundedMap;
import dev.holdfire.agent.identity.Digest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a request. It numbers identical calls, so that the n-th can meet an earlier n-th. */
public final class RequestRun {
  /** A chain of tasks that each open a request keeps only this many of the ended ones. */
  private static final int MAX_ENDED = 4;

  private final Object request;
  private final long keep;
  private final Kind kind;
  private final long serial = ThreadLocalRandom.current().nextLong() | 1;

  /** A count that is pushed out is found again from the receipts. */
  private @Nullable Map<Digest, Integer> succeeded;

  /** What other parts of the engine know of this run, with the last used at the end. */
  private @Nullable Map<Digest, Object> notes;

  private final @Nullable CompletableFuture<Boolean> answer;
  private long patience;
  private boolean isFirst;
  private volatile boolean ended;

  private enum Kind {
    BLOCK,
    DELIVERY,
    SAME_CALLS
  }

  private RequestRun(Object request, long keep, Kind kind) {
    this.request = request;
    this.keep = keep;
    this.kind = kind;
    this.answer = isServed() ? new CompletableFuture<>() : null;
  }

  public static RequestRun of(Object request, long keep) {
    return new RequestRun(request, keep, Kind.BLOCK);
  }

  /** For work in which only identical calls mean anything, so that its runs cannot differ. */
  public static RequestRun ofSameCalls(Object request, long keep) {
    return new RequestRun(request, keep, Kind.SAME_CALLS);
  }

  public static RequestRun ofDelivery(Object message, long keep) {
    return new RequestRun(message, keep, Kind.DELIVERY);
  }

  /**
   * For work that a broker or a job's library names.
   *
   * @param isFirst whether it is known to be new, though earlier work may have had its name
   */
  public static RequestRun ofDelivery(Object message, long keep, long patience, boolean isFirst) {
    RequestRun run = ofDelivery(message, keep);
    run.patience = patience;
    run.isFirst = isFirst;
    return run;
  }

  /** For a request that a server has received with a key. */
  public static RequestRun ofServed(Requester requester, long keep) {
    return new RequestRun(requester, keep, Kind.DELIVERY);
  }

  /** What names the request, and is equal for all its runs. Only a write may ask for it. */
  public Object request() {
    return request instanceof Requester requester ? requester.name() : request;
  }

  /** Whether both are runs of one request, as far as that is known before any write. */
  public boolean isOfSameRequest(RequestRun other) {
    return request.equals(other.request);
  }

  public boolean isServed() {
    return request instanceof Requester;
  }

  @Nullable Requester requester() {
    return request instanceof Requester requester ? requester : null;
  }

  /** The answer to a served request has ended, and told of a success or a failure. */
  public void endedWell(boolean isSuccess) {
    Objects.requireNonNull(answer).complete(isSuccess);
  }

  /** Tells whether a served request was answered with a success, as soon as that is known. */
  public void whenAnswered(Consumer<Boolean> listener) {
    var unused = Objects.requireNonNull(answer).thenAccept(listener);
  }

  /** Whether a write that matches no earlier call may be one of them in other words. */
  public boolean mayDiffer() {
    return kind != Kind.SAME_CALLS;
  }

  /** What is noted under this key, made at its first use. */
  public synchronized <T> T note(Digest key, Class<T> type, Supplier<T> first) {
    if (notes == null) {
      notes = new BoundedMap<>();
    }
    Object known = notes.remove(key);
    T note = known != null ? type.cast(known) : first.get();
    notes.put(key, note);
    return note;
  }

  /** For how many nanoseconds its receipts count. */
  public long keep() {
    return keep;
  }

  /** Whether a broker or a key names the request, so that other requests are surely other work. */
  public boolean isDelivery() {
    return kind == Kind.DELIVERY;
  }

  /** Whether no run came before it, so that any receipts under its name are another request's. */
  public boolean isFirst() {
    return isFirst;
  }

  /** For how many nanoseconds a write waits while the identical one of other work is running. */
  public long patience() {
    return patience;
  }

  /** A further run of the same delivered work. */
  public RequestRun again() {
    return ofDelivery(request, keep, patience, false);
  }

  public synchronized boolean hasSuccess() {
    return succeeded != null;
  }

  /** Tells this run from the others. It is never 0, which stands for no run. */
  public long serial() {
    return serial;
  }

  public synchronized int nextOrdinal(Digest call) {
    return 1 + (succeeded == null ? 0 : succeeded.getOrDefault(call, 0));
  }

  public synchronized void succeeded(Digest call, int ordinal) {
    if (succeeded == null) {
      succeeded = new BoundedMap<>();
    }
    succeeded.merge(call, ordinal, Math::max);
  }

  /** Forgets how often the call succeeded, so that the receipts that are left decide it. */
  public synchronized void countAgain(Digest call) {
    if (succeeded != null) {
      succeeded.remove(call);
    }
  }

  /** This run followed by those around it. */
  List<RequestRun> inside(List<RequestRun> outer) {
    if (outer.isEmpty()) {
      return List.of(this);
    }
    List<RequestRun> runs = new ArrayList<>(List.of(this));
    int endedRuns = 0;
    for (RequestRun run : outer) {
      if (!isOfSameRequest(run) && (!run.ended || ++endedRuns <= MAX_ENDED)) {
        runs.add(run);
      }
    }
    return List.copyOf(runs);
  }

  void end() {
    ended = true;
  }
}
