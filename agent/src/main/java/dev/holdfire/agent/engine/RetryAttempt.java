package dev.holdfire.agent.engine;

import dev.holdfire.agent.ledger.Clock;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One attempt of a retry library, on whichever threads it runs. */
public final class RetryAttempt extends Frame {
  final RetryLoop loop;
  private volatile @Nullable AttemptHistory history;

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

  AttemptHistory history() {
    AttemptHistory known = history;
    return known != null ? known : beginHistory();
  }

  @Nullable AttemptHistory historyIfAny() {
    return history;
  }

  /** Whether a call in it was refused, so that its error may be Holdfire's doing. */
  public boolean hasRefused() {
    AttemptHistory known = history;
    return known != null && known.hasRefused;
  }

  /** Atomic with the decision to retry: a write is either seen by it, or refused after it. */
  boolean admit(Call write, long now) {
    AttemptHistory known = history();
    synchronized (known.effects) {
      if (known.abandoned && now < known.abandonedUntil) {
        return false;
      }
      known.effects.begin(write);
      return true;
    }
  }

  /** Limited to a window, for a task that the attempt started may serve others for ever. */
  void abandon(long now, long window) {
    AttemptHistory known = history();
    synchronized (known.effects) {
      if (!known.abandoned) {
        known.abandoned = true;
        known.abandonedUntil = Clock.after(now, window);
      }
    }
    endRun();
  }

  void closeUnlessAbandoned() {
    AttemptHistory known = history;
    if (known == null) {
      markClosedWithoutFence();
    } else {
      known.failure = null;
      synchronized (known.effects) {
        if (!known.abandoned) {
          markClosed();
        }
      }
    }
    endRun();
  }

  @Override
  boolean isUnderWay() {
    return !loop.hasEnded();
  }

  private synchronized AttemptHistory beginHistory() {
    AttemptHistory known = history;
    if (known == null) {
      known = new AttemptHistory();
      history = known;
    }
    return known;
  }
}
