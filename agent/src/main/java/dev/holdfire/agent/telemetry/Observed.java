package dev.holdfire.agent.telemetry;

import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.Conclusion;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Evidence;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.ledger.Reason;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** What observe mode saw of one tool. */
final class Observed {
  private static final int MAX_ERRORS = 5;

  final String name;
  final LongAdder calls = new LongAdder();
  final LongAdder pastCap = new LongAdder();
  final LongAccumulator mostAttempts = new LongAccumulator(Math::max, 0);
  final Map<String, LongAdder> duplicatesBySource = new ConcurrentHashMap<>();

  /** The classes of errors that left a call in doubt, though nothing was seen to have happened. */
  final Set<String> errorsWithNothingSeen = ConcurrentHashMap.newKeySet();

  volatile boolean isUnclassified;
  volatile boolean leftTrace;
  volatile boolean wasSeenReading;

  Observed(String name) {
    this.name = name;
  }

  void attempt(
      Attempt attempt, Conclusion conclusion, Evidence evidence, @Nullable Throwable error) {
    calls.increment();
    if (attempt.decision() == Decision.REFUSE_AT_CAP) {
      pastCap.increment();
      mostAttempts.accumulate(attempt.number());
    }
    if (attempt.tool().kind() == Tool.Kind.UNCLASSIFIED) {
      Evidence.Activity activity = evidence.activity();
      isUnclassified = true;
      if (activity.leftTrace()
          || activity.lastTurnedAway() != null
          || evidence.changedSomething()) {
        leftTrace = true;
      } else if (activity.lastStep() != null) {
        wasSeenReading = true;
      }
    }
    if (attempt.tool().isDeclaredWrite()
        && conclusion.reason() == Reason.NOTHING_SEEN
        && !conclusion.isLost()
        && error instanceof Exception
        && errorsWithNothingSeen.size() < MAX_ERRORS) {
      errorsWithNothingSeen.add(error.getClass().getName());
    }
  }

  long duplicates() {
    return duplicatesBySource.values().stream().mapToLong(LongAdder::sum).sum();
  }

  boolean wasSeen() {
    return calls.sum() > 0 || duplicates() > 0;
  }
}
