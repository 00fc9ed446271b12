package dev.holdfire.agent.engine;

import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One attempt of a retry library, on whichever threads it runs. */
public final class RetryAttempt extends Frame {
  final RetryLoop loop;
  final Effects effects = new Effects();
  final Failures failures = new Failures();
  final AttemptSends sends = new AttemptSends();

  /** Calls that have returned a future which is not settled yet. */
  final Set<Call> awaited = ConcurrentHashMap.newKeySet();

  private @Nullable Map<UUID, Success> idempotentSuccesses;
  volatile boolean hasRefused;
  private boolean abandoned;
  private long abandonedUntil;

  /** An unkeyed idempotent write that the next attempt must send with the same id. */
  record Success(Digest call, Attempt attempt) {}

  RetryAttempt(RetryLoop loop, @Nullable Frame parent, @Nullable Run run) {
    super(parent, null, run);
    this.loop = loop;
  }

  /** Innermost first. */
  static List<RetryAttempt> around(Call call) {
    return between(call, null);
  }

  static List<RetryAttempt> between(Frame inner, @Nullable Frame outer) {
    if (inner.parent() == outer) {
      return List.of();
    }
    List<RetryAttempt> attempts = new ArrayList<>();
    for (Frame frame = inner.parent(); frame != null && frame != outer; frame = frame.parent()) {
      if (frame instanceof RetryAttempt attempt) {
        attempts.add(attempt);
      }
    }
    return attempts;
  }

  /** Whether a call in it was refused, so that its error may be Holdfire's doing. */
  public boolean hasRefused() {
    return hasRefused;
  }

  /** Atomic with the decision to retry: a write is either seen by it, or refused after it. */
  boolean admit(Call write, long now) {
    synchronized (effects) {
      if (abandoned && now < abandonedUntil) {
        return false;
      }
      effects.begin(write);
      return true;
    }
  }

  /** Limited to a window, for a task that the attempt started may serve others for ever. */
  void abandon(long now, long window) {
    synchronized (effects) {
      if (!abandoned) {
        abandoned = true;
        abandonedUntil = Clock.after(now, window);
      }
    }
    endRun();
  }

  void closeUnlessAbandoned() {
    synchronized (effects) {
      if (!abandoned) {
        markClosed();
      }
    }
    endRun();
  }

  @Override
  boolean isUnderWay() {
    return !loop.hasEnded();
  }

  void catchUp() {
    awaited.forEach(Call::catchUp);
  }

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
