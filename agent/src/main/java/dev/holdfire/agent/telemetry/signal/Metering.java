package dev.holdfire.agent.telemetry.signal;

import java.util.List;

/** A place that reads the metrics whenever it likes. One thread at a time calls it. */
public interface Metering {
  /** Called again, with the same metrics, whenever one of them has a new series. */
  void publish(List<Metric> metrics);

  void withdraw();
}
