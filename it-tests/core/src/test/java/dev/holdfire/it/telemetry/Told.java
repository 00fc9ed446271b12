package dev.holdfire.it.telemetry;

import dev.holdfire.it.harness.Collector;
import dev.holdfire.it.harness.Exported;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** What one run of {@link Stories} left behind. */
record Told(Jvm.Result result, List<Exported> spans) {
  /** What the stories print when the agent enforces. */
  static final String GUARDED = "createTicket=1 charge=1 viaSpring=1";

  private static final Map<Jdk, Told> BY_DEFAULT = new HashMap<>();

  /** The run with default settings, which tests share. */
  static synchronized Told byDefault(Jdk jdk) throws IOException, InterruptedException {
    if (!BY_DEFAULT.containsKey(jdk)) {
      BY_DEFAULT.put(jdk, with(jdk, Jvm::withAgent));
    }
    return BY_DEFAULT.get(jdk);
  }

  static Told with(Jdk jdk, UnaryOperator<Jvm> settings) throws IOException, InterruptedException {
    try (Collector collector = new Collector()) {
      Jvm.Result result = settings.apply(collector.exporting(jdk)).run(Stories.class).succeeded();
      return new Told(result, collector.spans());
    }
  }

  List<Exported> attemptsAt(String tool) {
    return named("execute_tool " + tool);
  }

  List<Exported> stops() {
    return named("holdfire.retry_stopped");
  }

  private List<Exported> named(String name) {
    return spans.stream().filter(span -> span.name().equals(name)).toList();
  }
}
