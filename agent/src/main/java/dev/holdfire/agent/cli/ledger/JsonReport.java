package dev.holdfire.agent.cli.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.holdfire.Outcome;
import dev.holdfire.agent.ledger.Records;
import dev.holdfire.agent.ledger.json.Json;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** For programs, which rely on these names. */
final class JsonReport implements Report {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private final PrintWriter out;

  JsonReport(PrintWriter out) {
    this.out = out;
  }

  @Override
  public void list(List<Records.Call> calls) {
    ArrayNode array = NODES.arrayNode();
    calls.forEach(call -> array.add(describe(call)));
    out.println(Json.write(array));
  }

  @Override
  public void show(UUID id, Records.@Nullable Call call, List<Records.Resolution> resolutions) {
    ObjectNode shown = call != null ? describe(call) : NODES.objectNode().put("id", id.toString());
    if (call != null && call.arguments() != null) {
      shown.set("arguments", arguments(call.arguments()));
    }
    ArrayNode history = shown.putArray("resolutions");
    for (Records.Resolution resolution : resolutions) {
      history
          .addObject()
          .put("outcome", label(resolution.outcome()))
          .put("at", resolution.at().toString())
          .put("by", resolution.by())
          .put("host", resolution.host())
          .put("reason", resolution.reason());
    }
    out.println(Json.write(shown));
  }

  @Override
  public void resolved(UUID id, Outcome outcome) {
    out.println(
        Json.write(NODES.objectNode().put("id", id.toString()).put("state", label(outcome))));
  }

  private static ObjectNode describe(Records.Call call) {
    ObjectNode node =
        NODES
            .objectNode()
            .put("id", call.id())
            .put("tool", call.tool())
            .put("state", label(call.state()))
            .put("crashed", call.crashed())
            .put("attempts", call.attempts())
            .put("ageSeconds", call.age().toSeconds())
            .put("startedAt", call.startedAt().toString())
            .put("endedAt", Objects.toString(call.endedAt(), null))
            .put("expiresAt", Objects.toString(call.expiresAt(), null))
            .put("host", call.host())
            .put("pid", call.pid())
            .put("errorClass", call.errorClass())
            .put("traceId", call.traceId())
            .put("hasResult", call.hasResult());
    ObjectNode items = node.putObject("items");
    call.items().forEach((item, outcome) -> items.put(item, label(outcome)));
    ArrayNode nested = node.putArray("nested");
    call.nested().forEach(inner -> nested.add(inner.toString()));
    return node;
  }

  private static JsonNode arguments(String stored) {
    try {
      return Json.read(stored);
    } catch (IllegalArgumentException pastTheParsersLimits) {
      return NODES.textNode(stored);
    }
  }

  private static String label(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
