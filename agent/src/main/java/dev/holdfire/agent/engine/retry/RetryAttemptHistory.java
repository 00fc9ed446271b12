package dev.holdfire.agent.engine.retry;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.call.Effects;
import dev.holdfire.agent.engine.call.Surrounding;
import dev.holdfire.agent.engine.evidence.Rows;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.BoundedMap;
import dev.holdfire.agent.engine.model.Errors;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.send.SendHistory;
import dev.holdfire.agent.identity.Digest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What has happened in one attempt of a retry. One that succeeds with no tool in it has none. */
final class RetryAttemptHistory {
  final Effects effects = new Effects();
  final HarmlessFailures failures = new HarmlessFailures();
  final Rows rows = new Rows();
  final SendHistory sends;

  /** The calls that have returned a future which is not settled yet. */
  final Set<Call> awaited = ConcurrentHashMap.newKeySet();

  volatile boolean hasTrace;
  private volatile boolean hasRefused;
  private volatile boolean isOver;
  private volatile @Nullable Throwable error;
  private boolean isStopReported;
  private @Nullable Map<UUID, Success> idempotentSuccesses;

  /** An unkeyed idempotent write that the next attempt must send with the same id. */
  record Success(Digest call, Attempt attempt) {}

  RetryAttemptHistory(SendHistory sends) {
    this.sends = sends;
  }

  void callEnded(Surrounding.Ended ended) {
    Call call = ended.call();
    Attempt attempt = call.attemptForLinks();
    failures.callEnded(attempt, ended);
    if (!attempt.runs() && ended.error() != null) {
      hasRefused = true;
    }
    if (call.tool().kind() == Tool.Kind.IDEMPOTENT
        && call.outcome() == Outcome.APPLIED
        && attempt.decision().isRun()
        && !call.hasKey()) {
      succeeded(new Success(call.identity().usersOwn(), attempt));
    }
  }

  boolean hasRefused() {
    return hasRefused;
  }

  /** The library says that the attempt has failed with this error, or given a result. */
  void ended(@Nullable Throwable failure) {
    error = failure;
    isOver = true;
  }

  boolean isOver() {
    return isOver;
  }

  List<Throwable> errorChain() {
    return Errors.chain(error);
  }

  /** The decision is past, and the application's error must not be kept. */
  void dropError() {
    error = null;
  }

  /** True the first time only, since a library may ask before and after its back-off. */
  synchronized boolean isFirstStop() {
    boolean isFirst = !isStopReported;
    isStopReported = true;
    return isFirst;
  }

  synchronized Map<UUID, Success> idempotentSuccesses() {
    return idempotentSuccesses == null ? Map.of() : new LinkedHashMap<>(idempotentSuccesses);
  }

  private synchronized void succeeded(Success success) {
    if (idempotentSuccesses == null) {
      idempotentSuccesses = new BoundedMap<>();
    }
    idempotentSuccesses.put(success.attempt.id(), success);
  }
}
