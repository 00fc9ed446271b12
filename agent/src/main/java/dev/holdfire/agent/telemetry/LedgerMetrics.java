package dev.holdfire.agent.telemetry;

import static dev.holdfire.agent.telemetry.signal.Attribute.TOOL;
import static dev.holdfire.agent.telemetry.signal.Metric.Kind.COUNTER;
import static dev.holdfire.agent.telemetry.signal.Metric.Kind.GAUGE;

import dev.holdfire.agent.ledger.Doubts;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.telemetry.signal.Metric;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** The metrics that are read from the ledger. Their names are public. */
final class LedgerMetrics {
  private static final Doubts NONE = new Doubts(0, Duration.ZERO);

  /** A count of many doubts serves for this many times as long as it took. */
  private static final int REUSE = 10;

  /** Fewer doubts are counted anew for each series, so that a reading is never stale. */
  private static final int MANY = 1_000;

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
  private final Metric available =
      new Metric(
          "holdfire.ledger.available",
          GAUGE,
          "{ledger}",
          "1 while the ledger takes writes, else 0");
  private final Metric inDoubtByTool =
      new Metric(
          "holdfire.calls.in_doubt", GAUGE, "{invocation}", "A tool's writes held in doubt", TOOL);
  private final Metric oldest =
      new Metric(
          "holdfire.calls.in_doubt.age",
          GAUGE,
          Metric.SECONDS,
          "For how long a tool's oldest write in doubt has been so",
          TOOL);

  final List<Metric> metrics =
      List.of(inDoubt, expired, forgotten, available, inDoubtByTool, oldest);

  private final Ledger ledger;
  private final UnaryOperator<String> labelOf;
  private final Runnable onNewSeries;
  private final Set<String> labels = ConcurrentHashMap.newKeySet();
  private volatile Census latest = new Census(Map.of(), System.nanoTime());

  private record Census(Map<String, Doubts> byLabel, long goodUntil) {}

  /** The function gives the value of the tool's attribute for a tool's name. */
  LedgerMetrics(Ledger ledger, UnaryOperator<String> labelOf, Runnable onNewSeries) {
    this.ledger = ledger;
    this.labelOf = labelOf;
    this.onNewSeries = onNewSeries;
    inDoubt.series().add(new Metric.Series(Map.of(), this::countInDoubt));
    expired.series().add(new Metric.Series(Map.of(), ledger::countExpiredInDoubt));
    forgotten.series().add(new Metric.Series(Map.of(), ledger::countForgotten));
    available.series().add(new Metric.Series(Map.of(), () -> ledger.isAvailable() ? 1 : 0));
  }

  /** Gives a tool its series, which are zero until it has a call in doubt. */
  void include(String label) {
    if (labels.add(label)) {
      inDoubtByTool.series().add(new Metric.Series(Map.of(TOOL, label), () -> of(label).count()));
      oldest
          .series()
          .add(new Metric.Series(Map.of(TOOL, label), () -> of(label).oldest().toSeconds()));
      onNewSeries.run();
    }
  }

  /** Includes the tools whose doubts other processes have left. */
  void includeToolsInDoubt() {
    census().keySet().forEach(this::include);
  }

  /** A scrape that waited for a store that is away would not even tell that it is away. */
  private long countInDoubt() {
    if (!ledger.isAvailable()) {
      return census().values().stream().mapToLong(Doubts::count).sum();
    }
    return ledger.countInDoubt();
  }

  private Doubts of(String label) {
    return census().getOrDefault(label, NONE);
  }

  private Map<String, Doubts> census() {
    Census known = latest;
    long began = System.nanoTime();
    if (began - known.goodUntil < 0) {
      return known.byLabel;
    }
    Map<String, Doubts> byTool = ledger.doubtsByTool();
    long took = System.nanoTime() - began;
    Map<String, Doubts> byLabel = new HashMap<>();
    byTool.forEach((tool, doubts) -> byLabel.merge(labelOf.apply(tool), doubts, Doubts::and));
    long calls = byLabel.values().stream().mapToLong(Doubts::count).sum();
    latest = new Census(byLabel, calls < MANY ? began : began + REUSE * took);
    return byLabel;
  }
}
