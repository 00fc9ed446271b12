package dev.holdfire.agent.cli.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.holdfire.agent.ledger.Records;
import dev.holdfire.agent.ledger.json.Json;
import dev.holdfire.agent.operator.Operator;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** For programs, which rely on these names. */
final class JsonReport implements Report {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private final PrintWriter out;

  JsonReport(PrintWriter out) {
    this.out = out;
  }

  @Override
  public Rows<Records.Call> list() {
    return array(JsonReport::describe);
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
  public void changed(Operator.Change change, List<Operator.Result> results) {
    ObjectNode node = describe(change, results.get(0));
    ArrayNode nested = node.putArray("nested");
    results.stream().skip(1).forEach(inner -> nested.add(inner.id().toString()));
    out.println(Json.write(node));
  }

  @Override
  public Rows<Operator.Result> changes(Operator.Change change) {
    return array(result -> describe(change, result));
  }

  /** Nothing is printed before the first row, so a command that fails at once prints nothing. */
  private <T> Rows<T> array(Function<T, JsonNode> describe) {
    return new Rows<>() {
      private boolean isOpen;

      @Override
      public void add(T row) {
        out.print((isOpen ? "," : "[") + Json.write(describe.apply(row)));
        isOpen = true;
      }

      @Override
      public void end() {
        out.println(isOpen ? "]" : "[]");
      }
    };
  }

  private static ObjectNode describe(Operator.Change change, Operator.Result result) {
    ObjectNode node = NODES.objectNode().put("id", result.id().toString());
    if (change.ruling() != null) {
      node.put("state", label(change.ruling().outcome()));
    }
    return node.put("expiresAt", Objects.toString(result.heldUntil(), null));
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
            .put("hasResult", call.hasResult())
            .put("reason", call.reason() == null ? null : label(call.reason()))
            .put("lostRequest", call.lostRequest())
            .put("scope", call.particulars().scope())
            .put("user", call.particulars().user())
            .put("conversation", call.particulars().conversation())
            .put("callerInvocationId", call.particulars().callerInvocation());
    call.particulars().shown().forEach(node.putObject("shown")::put);
    call.changedOptions().forEach(node.putArray("unmatched")::add);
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
