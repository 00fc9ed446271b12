package dev.holdfire.agent.engine;

import dev.holdfire.agent.identity.Digest;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What has happened in one attempt of a retry. One that succeeds with no tool in it has none. */
final class AttemptHistory {
  final Effects effects = new Effects();
  final Failures failures = new Failures();
  final AttemptSends sends = new AttemptSends();

  /** Calls that have returned a future which is not settled yet. */
  final Set<Call> awaited = ConcurrentHashMap.newKeySet();

  volatile boolean hasRefused;

  // How the library said that it ended. The error is dropped once the decision is past.
  volatile boolean isOver;
  volatile @Nullable Throwable failure;
  volatile boolean stopReported;

  // Guarded by the effects.
  boolean abandoned;
  long abandonedUntil;

  private @Nullable Map<UUID, Success> idempotentSuccesses;

  /** An unkeyed idempotent write that the next attempt must send with the same id. */
  record Success(Digest call, Attempt attempt) {}

  synchronized void succeeded(Digest call, Attempt attempt) {
    if (idempotentSuccesses == null) {
      idempotentSuccesses = new Newest<>();
    }
    idempotentSuccesses.put(attempt.id(), new Success(call, attempt));
  }

  synchronized Map<UUID, Success> idempotentSuccesses() {
    return idempotentSuccesses == null ? Map.of() : new LinkedHashMap<>(idempotentSuccesses);
  }
}
