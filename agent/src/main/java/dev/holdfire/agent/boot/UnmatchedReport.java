package dev.holdfire.agent.boot;

import dev.holdfire.agent.config.ToolRules;
import dev.holdfire.agent.heap.AgentThreads;
import dev.holdfire.agent.heap.Janitor;
import dev.holdfire.agent.log.Log;
import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Names the rules and tool settings that have met no tool. Classes load late, so only the exit can
 * be sure; but a service may run for months, so it also gets an early word.
 */
final class UnmatchedReport {
  private static final Duration EARLY = Duration.ofMinutes(2);

  private final ToolRules rules;
  private final LongSupplier nanos;
  private final long started;
  private boolean hasSpoken;

  UnmatchedReport(ToolRules rules, LongSupplier nanos) {
    this.nanos = nanos;
    this.started = nanos.getAsLong();
    this.rules = rules;
  }

  static void schedule(ToolRules rules) {
    if (rules.isEmpty()) {
      return;
    }
    UnmatchedReport report = new UnmatchedReport(rules, System::nanoTime);
    Janitor.everySecond(report::sayEarly);
    Runtime.getRuntime()
        .addShutdownHook(AgentThreads.create("unmatched", () -> report.say("in this run")));
  }

  void sayEarly() {
    if (!hasSpoken && nanos.getAsLong() - started >= EARLY.toNanos()) {
      hasSpoken = true;
      say("among the classes loaded so far");
    }
  }

  private void say(String when) {
    rules.unmatched(when).forEach(Log::warnOnce);
  }
}
