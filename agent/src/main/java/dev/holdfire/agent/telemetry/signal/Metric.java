package dev.holdfire.agent.telemetry.signal;

import dev.holdfire.agent.ledger.LedgerException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongSupplier;

/**
 * Numbers that Holdfire keeps itself, so that a call costs the same wherever they go.
 *
 * @param attributes all that any of its series may have
 */
public record Metric(
    String name,
    Kind kind,
    String unit,
    String description,
    List<Attribute> attributes,
    List<Series> series) {

  public static final String SECONDS = "s";

  public enum Kind {
    COUNTER,
    GAUGE
  }

  public Metric(String name, Kind kind, String unit, String description, Attribute... attributes) {
    this(name, kind, unit, description, List.of(attributes), new CopyOnWriteArrayList<>());
  }

  /** The number for one combination of attribute values. */
  public record Series(Map<Attribute, String> attributes, LongSupplier source) {
    /** Empty while the ledger cannot be asked. */
    public OptionalLong read() {
      try {
        return OptionalLong.of(source.getAsLong());
      } catch (LedgerException unavailable) {
        return OptionalLong.empty();
      }
    }
  }
}
