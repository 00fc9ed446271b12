package dev.holdfire.agent.telemetry;

import static dev.holdfire.agent.telemetry.signal.Attribute.DECISION;
import static dev.holdfire.agent.telemetry.signal.Attribute.OUTCOME;
import static dev.holdfire.agent.telemetry.signal.Attribute.OUTCOME_REASON;
import static dev.holdfire.agent.telemetry.signal.Attribute.RETRY_SOURCE;
import static dev.holdfire.agent.telemetry.signal.Attribute.TOOL;
import static dev.holdfire.agent.telemetry.signal.Attribute.WOULD;
import static dev.holdfire.agent.telemetry.signal.Metric.Kind.COUNTER;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.Conclusion;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Stop;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.Reason;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.telemetry.signal.Attribute;
import dev.holdfire.agent.telemetry.signal.Metric;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The metrics. Their names are public. They count every attempt, whatever is sampled. */
final class Counts {
  /** With three series for each, an SDK's own limit of 2,000 is not reached. */
  static final int MAX_TOOLS = 500;

  static final String OTHER_TOOLS = "_OTHER";

  /** An MCP server chooses the names of its tools. */
  private static final int MAX_NAME = 200;

  private static final int REASONS = Reason.values().length + 1;

  /** Each outcome with each reason or none, and one more for an attempt that has no outcome. */
  private static final int ENDINGS = Outcome.values().length * REASONS + 1;

  /** Run, replayed or refused, and each either enforced or observed. */
  private static final int DECISIONS = 6;

  private final Metric attempts =
      new Metric(
          "holdfire.attempts", COUNTER, "{attempt}", "Attempts at tools", TOOL, DECISION, WOULD);
  private final Metric outcomes =
      new Metric(
          "holdfire.outcomes",
          COUNTER,
          "{attempt}",
          "Attempts at writes that ran",
          TOOL,
          OUTCOME,
          OUTCOME_REASON);
  private final Metric stops =
      new Metric("holdfire.retry.stops", COUNTER, "{stop}", "Retries stopped", RETRY_SOURCE, WOULD);
  private final Metric duplicates =
      new Metric(
          "holdfire.duplicates",
          COUNTER,
          "{attempt}",
          "Duplicate writes that observe mode let run",
          TOOL,
          RETRY_SOURCE);

  final LedgerMetrics ledger;
  final List<Metric> metrics;

  private final Map<String, OfTool> tools = new ConcurrentHashMap<>();
  private final Map<List<@Nullable String>, Total> totals = new ConcurrentHashMap<>();
  private final Runnable onNewSeries;

  /** One tool's numbers. */
  private static final class OfTool {
    final String name;
    final Observed observed;

    /** By decision and ending. An attempt adds to one, which may be part of two series. */
    final @Nullable LongAdder[] attempts = new LongAdder[DECISIONS * ENDINGS];

    OfTool(String name) {
      this.name = name;
      this.observed = new Observed(name);
    }
  }

  /** The number of one series. */
  private static final class Total {
    final LongAdder own = new LongAdder();
    final List<LongAdder> parts = new CopyOnWriteArrayList<>();

    long sum() {
      return own.sum() + parts.stream().mapToLong(LongAdder::sum).sum();
    }
  }

  Counts(Ledger store, Runnable onNewSeries) {
    this.onNewSeries = onNewSeries;
    this.ledger = new LedgerMetrics(store, name -> of(name).name, onNewSeries);
    this.metrics =
        Stream.concat(Stream.of(attempts, outcomes, stops, duplicates), ledger.metrics.stream())
            .toList();
  }

  /** Starts a write's series at zero, so that a monitor sees their first step as an increase. */
  void expect(String write) {
    String name = of(write).name;
    ledger.include(name);
    total(outcomes, name, Spans.word(Outcome.APPLIED), null);
    total(outcomes, name, Spans.word(Outcome.UNKNOWN), Spans.word(Reason.LOST_ANSWER));
  }

  void attempt(Attempt attempt, Conclusion conclusion, @Nullable String duplicatedBy) {
    OfTool tool = of(attempt.tool().name());
    int slot = slotOf(attempt, conclusion);
    LongAdder counter = tool.attempts[slot];
    if (counter == null) {
      counter = beginCounting(tool, slot, attempt, conclusion);
    }
    counter.increment();
    if (duplicatedBy != null) {
      duplicate(tool, duplicatedBy);
    }
  }

  void stop(Stop stop, String source) {
    total(stops, source, Spans.would(stop)).own.increment();
    // A retry around a tool is counted when the tool runs again. One inside it is seen only here.
    if (!stop.enforced() && stop.reason() == Stop.Reason.INSIDE_WRITE) {
      duplicate(of(stop.culprit().tool().name()), source);
    }
  }

  Observed observed(String tool) {
    return of(tool).observed;
  }

  List<Observed> observed() {
    return tools.values().stream().map(tool -> tool.observed).toList();
  }

  @SuppressWarnings("EnumOrdinal") // An array costs a call much less than a map.
  private static int slotOf(Attempt attempt, Conclusion conclusion) {
    Decision decision = attempt.decision();
    int decided = decision.isRun() ? 0 : decision == Decision.REPLAY ? 1 : 2;
    Reason reason = conclusion.reason();
    int ending =
        hasOutcome(attempt)
            ? conclusion.outcome().ordinal() * REASONS + (reason == null ? 0 : reason.ordinal() + 1)
            : ENDINGS - 1;
    return (2 * decided + (attempt.tool().enforced() ? 0 : 1)) * ENDINGS + ending;
  }

  /** A repeat that did not run only quotes the outcome of the call that it met. */
  private static boolean hasOutcome(Attempt attempt) {
    return attempt.runs() && attempt.tool().isWrite();
  }

  private LongAdder beginCounting(OfTool tool, int slot, Attempt attempt, Conclusion conclusion) {
    LongAdder counter = new LongAdder();
    synchronized (tool) {
      LongAdder known = tool.attempts[slot];
      if (known != null) {
        return known;
      }
      total(attempts, tool.name, Spans.decision(attempt), Spans.would(attempt)).parts.add(counter);
      if (hasOutcome(attempt)) {
        expect(tool.name);
        String outcome = Spans.word(conclusion.outcome());
        total(outcomes, tool.name, outcome, Spans.reason(attempt, conclusion)).parts.add(counter);
      }
      tool.attempts[slot] = counter;
    }
    return counter;
  }

  private void duplicate(OfTool tool, String source) {
    LongAdder counter = total(duplicates, tool.name, source).own;
    tool.observed.duplicatesBySource.putIfAbsent(source, counter);
    counter.increment();
  }

  private OfTool of(String tool) {
    OfTool known = tools.get(tool);
    if (known != null) {
      return known;
    }
    String name = tool.substring(0, Math.min(tool.length(), MAX_NAME));
    if (tools.size() >= MAX_TOOLS && !tools.containsKey(name)) {
      Log.warnOnce("Tools after the first " + MAX_TOOLS + " are counted as " + OTHER_TOOLS + ".");
      name = OTHER_TOOLS;
    }
    return tools.computeIfAbsent(name, OfTool::new);
  }

  /** Takes a value, or null, for each of the metric's attributes. */
  private Total total(Metric metric, @Nullable String... values) {
    @Nullable String[] key = Arrays.copyOf(values, values.length + 1);
    key[values.length] = metric.name();
    Total fresh = new Total();
    Total known = totals.putIfAbsent(Arrays.asList(key), fresh);
    if (known != null) {
      return known;
    }
    Map<Attribute, String> attributes = new EnumMap<>(Attribute.class);
    for (int i = 0; i < values.length; i++) {
      String value = values[i];
      if (value != null) {
        attributes.put(metric.attributes().get(i), value);
      }
    }
    metric.series().add(new Metric.Series(attributes, fresh::sum));
    onNewSeries.run();
    return fresh;
  }
}
