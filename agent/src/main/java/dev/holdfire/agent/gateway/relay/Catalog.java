package dev.holdfire.agent.gateway.relay;

import static java.util.Objects.requireNonNullElse;

import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.turn.NamedTool;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.RawJson;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** What the server's list says of its tools. The gateway reads that list itself if no host has. */
final class Catalog {
  static final String LIST = "tools/list";

  private static final int MAX_TOOLS = 100_000;
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final Listed UNLISTED =
      new Listed(Tool.Kind.UNCLASSIFIED, RawJson.ABSENT, RawJson.ABSENT, -1);

  private final Map<String, Listed> tools = new ConcurrentHashMap<>();
  private final AtomicInteger changes = new AtomicInteger();

  /**
   * One tool, with the schemas of its input and output.
   *
   * @param changes how often the list had changed when it was read
   */
  record Listed(Tool.Kind hinted, RawJson input, RawJson output, int changes) {}

  static String nameIn(Message call) {
    return requireNonNullElse(call.params().get("name").asText(), "");
  }

  void learn(RawJson page) {
    for (RawJson tool : page.get("tools").elements()) {
      String name = tool.get("name").asText();
      RawJson hints = tool.get("annotations");
      Tool.Kind kind =
          NamedTool.kindOfHints(
              hints.get("readOnlyHint").asBoolean(),
              hints.get("idempotentHint").asBoolean(),
              hints.get("destructiveHint").asBoolean());
      if (name != null) {
        put(
            name,
            new Listed(
                kind,
                tool.get("inputSchema").detached(),
                tool.get("outputSchema").detached(),
                changes.get()));
      }
    }
  }

  void changed() {
    changes.incrementAndGet();
  }

  boolean isUpToDate(String name) {
    return known(name).changes == changes.get();
  }

  Listed known(Message call) {
    return known(nameIn(call));
  }

  /** A host that has kept the list from before a restart does not ask for it again. */
  Listed find(String name, Exchange asCallerOf) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    RawJson params = RawJson.EMPTY_OBJECT;
    while (!isUpToDate(name)) {
      Message page =
          asCallerOf.relay.own.askServer(
              asCallerOf, LIST, params, Duration.ofNanos(deadline - System.nanoTime()));
      boolean isLate = deadline - System.nanoTime() <= 0;
      if (page == null && !isLate) {
        // The server is away or wants other credentials, so the next call asks again.
        break;
      }
      RawJson cursor = page == null ? RawJson.ABSENT : page.result().get("nextCursor");
      if (cursor.isNullOrAbsent() || isLate) {
        Listed last = known(name);
        put(name, new Listed(last.hinted, last.input, last.output, changes.get()));
        break;
      }
      params = RawJson.object("cursor", cursor);
    }
    return known(name);
  }

  private Listed known(String name) {
    return tools.getOrDefault(name, UNLISTED);
  }

  private void put(String name, Listed tool) {
    if (tools.size() >= MAX_TOOLS) {
      tools.clear();
    }
    tools.put(name, tool);
  }
}
