package dev.holdfire.agent.telemetry;

import static dev.holdfire.agent.telemetry.signal.Attribute.DECISION;
import static dev.holdfire.agent.telemetry.signal.Attribute.RETRY_SOURCE;
import static dev.holdfire.agent.telemetry.signal.Attribute.TOOL;
import static dev.holdfire.agent.telemetry.signal.Attribute.WOULD;
import static dev.holdfire.agent.telemetry.signal.Metric.Kind.COUNTER;
import static dev.holdfire.agent.telemetry.signal.Metric.Kind.GAUGE;

import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Stop;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.telemetry.signal.Attribute;
import dev.holdfire.agent.telemetry.signal.Metric;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The metrics. Their names are public. They count every attempt, whatever is sampled. */
final class Counts {
  /** With three series for each, an SDK's own limit of 2,000 is not reached. */
  static final int MAX_TOOLS = 500;

  static final String OTHER_TOOLS = "_OTHER";

  /** An MCP server chooses the names of its tools. */
  private static final int MAX_NAME = 200;

  private final Metric attempts =
      new Metric(
          "holdfire.attempts", COUNTER, "{attempt}", "Attempts at tools", TOOL, DECISION, WOULD);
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
  private final Metric inDoubt =
      new Metric("holdfire.ledger.in_doubt", GAUGE, "{invocation}", "Writes held in doubt");
  private final Metric expired =
      new Metric(
          "holdfire.ledger.expired_in_doubt",
          COUNTER,
          "{invocation}",
          "Writes whose hold ended while they were in doubt");
  private final Metric forgotten =
      new Metric(
          "holdfire.ledger.forgotten",
          COUNTER,
          "{invocation}",
          "Successes that a full memory ledger forgot before their time");

  final List<Metric> metrics = List.of(attempts, stops, duplicates, inDoubt, expired, forgotten);

  private final Map<String, OfTool> tools = new ConcurrentHashMap<>();
  private final Map<List<@Nullable String>, LongAdder> counters = new ConcurrentHashMap<>();
  private final Runnable onNewSeries;

  /** One tool's numbers. */
  static final class OfTool {
    final String name;

    /** These are of observed calls only. */
    final LongAdder observed = new LongAdder();

    final LongAdder pastCap = new LongAdder();
    final Map<String, LongAdder> duplicatesBySource = new ConcurrentHashMap<>();

    /** By decision, and then the same for observed calls: the short way to a series. */
    private final @Nullable LongAdder[] attempts = new LongAdder[2 * Decision.values().length];

    private OfTool(String name) {
      this.name = name;
    }
  }

  Counts(Ledger ledger, Runnable onNewSeries) {
    this.onNewSeries = onNewSeries;
    inDoubt.series().add(new Metric.Series(Map.of(), ledger::countInDoubt));
    expired.series().add(new Metric.Series(Map.of(), ledger::countExpiredInDoubt));
    forgotten.series().add(new Metric.Series(Map.of(), ledger::countForgotten));
  }

  @SuppressWarnings("EnumOrdinal") // An array costs a call much less than a map.
  void attempt(Attempt attempt, @Nullable String duplicatedBy) {
    OfTool tool = of(attempt.tool());
    int slot = 2 * attempt.decision().ordinal() + (attempt.tool().enforced() ? 0 : 1);
    LongAdder counter = tool.attempts[slot];
    if (counter == null) {
      counter = counter(attempts, tool.name, Spans.decision(attempt), Spans.would(attempt));
      tool.attempts[slot] = counter;
    }
    counter.increment();
    if (!attempt.tool().enforced()) {
      tool.observed.increment();
      if (attempt.decision() == Decision.REFUSE_AT_CAP) {
        tool.pastCap.increment();
      }
    }
    if (duplicatedBy != null) {
      duplicate(tool, duplicatedBy);
    }
  }

  void stop(Stop stop, String source) {
    counter(stops, source, Spans.would(stop)).increment();
    // A retry around a tool is counted when the tool runs again. One inside it is seen only here.
    if (!stop.enforced() && stop.reason() == Stop.Reason.INSIDE_WRITE) {
      duplicate(of(stop.culprit().tool()), source);
    }
  }

  Collection<OfTool> tools() {
    return tools.values();
  }

  private void duplicate(OfTool tool, String source) {
    LongAdder counter = counter(duplicates, tool.name, source);
    tool.duplicatesBySource.putIfAbsent(source, counter);
    counter.increment();
  }

  private OfTool of(Tool tool) {
    OfTool known = tools.get(tool.name());
    if (known != null) {
      return known;
    }
    String name = tool.name().substring(0, Math.min(tool.name().length(), MAX_NAME));
    if (tools.size() >= MAX_TOOLS && !tools.containsKey(name)) {
      Log.warnOnce("Tools after the first " + MAX_TOOLS + " are counted as " + OTHER_TOOLS + ".");
      name = OTHER_TOOLS;
    }
    return tools.computeIfAbsent(name, OfTool::new);
  }

  /** Takes a value, or null, for each of the metric's attributes. */
  private LongAdder counter(Metric metric, @Nullable String... values) {
    @Nullable String[] key = Arrays.copyOf(values, values.length + 1);
    key[values.length] = metric.name();
    LongAdder fresh = new LongAdder();
    LongAdder known = counters.putIfAbsent(Arrays.asList(key), fresh);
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
