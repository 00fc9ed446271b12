package dev.holdfire.agent.boot;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.config.ToolRules;
import dev.holdfire.agent.heap.AgentThreads;
import dev.holdfire.agent.heap.Janitor;
import dev.holdfire.agent.log.Log;
import java.lang.instrument.Instrumentation;
import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Names the rules and tool settings that have met no tool, and the error classes that do not exist.
 * Classes load late, so only the exit can be sure; but a service may run for months, so it also
 * gets an early word.
 */
final class UnmatchedReport {
  private static final Duration EARLY = Duration.ofMinutes(2);

  private final ToolRules rules;
  private final ErrorClassCheck errorClasses;
  private final LongSupplier nanos;
  private final long started;
  private boolean hasSpoken;

  UnmatchedReport(Settings settings, LongSupplier nanos) {
    this.nanos = nanos;
    this.started = nanos.getAsLong();
    this.rules = settings.tools();
    this.errorClasses = new ErrorClassCheck(settings.errorClasses());
  }

  static void schedule(Settings settings, Instrumentation instrumentation) {
    boolean namesErrors = !settings.errorClasses().isEmpty();
    if (!settings.tools().mayBeUnmatched() && !namesErrors) {
      return;
    }
    UnmatchedReport report = new UnmatchedReport(settings, System::nanoTime);
    if (namesErrors) {
      report.errorClasses.watch(instrumentation);
    }
    Janitor.everySecond(report::sayEarly);
    Runtime.getRuntime()
        .addShutdownHook(AgentThreads.create("unmatched", () -> report.say("in this run")));
  }

  void sayEarly() {
    errorClasses.searchNewLoaders();
    if (!hasSpoken && nanos.getAsLong() - started >= EARLY.toNanos()) {
      hasSpoken = true;
      say("among the classes loaded so far");
    }
  }

  private void say(String when) {
    rules.usage().unmatched(when).forEach(Log::warnOnce);
    errorClasses.sayUnfound(when);
  }
}
