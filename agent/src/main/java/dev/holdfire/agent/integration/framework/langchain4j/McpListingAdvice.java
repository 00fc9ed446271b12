package dev.holdfire.agent.integration.framework.langchain4j;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.turn.NamedTool;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.framework.McpAddresses;
import dev.holdfire.agent.integration.framework.McpHints;
import dev.langchain4j.agent.tool.ToolSpecification;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Learns the hints from the server's own listing, because versions before 1.9 drop them. */
final class McpListingAdvice {
  private static final WeakIdentityMap<ToolSpecification, Tool.Kind> KINDS =
      new WeakIdentityMap<>();

  private McpListingAdvice() {}

  static final class Parsed {
    private Parsed() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(
        @Advice.Argument(0) ArrayNode listing, @Advice.Return List<ToolSpecification> tools) {
      Map<String, JsonNode> hintsByTool = new HashMap<>();
      listing.forEach(
          tool -> hintsByTool.put(tool.path("name").asText(), tool.path("annotations")));
      for (ToolSpecification tool : tools) {
        JsonNode hints = hintsByTool.get(tool.name());
        if (hints != null) {
          KINDS.put(
              tool,
              NamedTool.kindOfHints(
                  flag(hints, "readOnlyHint"),
                  flag(hints, "idempotentHint"),
                  flag(hints, "destructiveHint")));
        }
      }
    }

    private static @Nullable Boolean flag(JsonNode hints, String name) {
      return hints.path(name).isBoolean() ? hints.path(name).booleanValue() : null;
    }
  }

  @Advice.OnMethodExit(inline = false)
  static void exit(
      @Advice.This Object client, @Advice.Return @Nullable List<ToolSpecification> tools) {
    String server = serverOf(client);
    for (ToolSpecification tool : Objects.requireNonNullElse(tools, List.<ToolSpecification>of())) {
      Tool.Kind kind = KINDS.get(tool);
      if (kind != null) {
        McpHints.listed(client, server, tool.name(), kind);
      }
    }
  }

  static String serverOf(Object client) {
    return McpAddresses.serverOf(Objects.requireNonNull(Classes.readField(client, "transport")));
  }
}
