package dev.holdfire.agent.identity;

import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.identity.Shape.Alias;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The context objects that agent frameworks pass to tools. What the application put there says
 * whose call it is, and counts. History, call ids and live objects change on a repeat, and do not.
 */
public final class FrameworkContexts {
  private static final String LANGCHAIN4J = "dev.langchain4j.invocation.";
  private static final String MCP = "io.modelcontextprotocol.";
  private static final Shape LEFT_OUT = new Alias(context -> null);

  /** The field that holds a model's arguments, all of which count. */
  private static final String JSON = "arguments";

  /** The field that holds MCP's {@code _meta}. */
  private static final String META = "meta";

  private static final String META_OF_REQUEST = "request." + META;

  /** The paths of the fields that count, by class or interface. */
  private static final Map<String, List<String>> COUNTED =
      Map.ofEntries(
          counting("org.springframework.ai.chat.model.ToolContext", "context"),
          counting(LANGCHAIN4J + "InvocationParameters", "map"),
          counting(
              LANGCHAIN4J + "DefaultInvocationContext", "chatMemoryId", "invocationParameters"),
          counting(LANGCHAIN4J + "LangChain4jManaged"),
          counting("com.google.adk.agents.ReadonlyContext", "invocationContext.session.userId"),
          counting(MCP + "server.McpSyncServerExchange", "exchange.transportContext"),
          counting(MCP + "server.McpAsyncServerExchange", "transportContext"),
          counting(MCP + "common.McpTransportContext", "metadata"),
          counting(MCP + "modern.server.McpRequestContext", "transportContext"),
          counting(MCP + "spec.McpSchema$CallToolRequest", "name", JSON, META),
          counting(MCP + "modern.McpSchema$CallToolRequest", "name", JSON, "inputResponses", META),
          counting("org.springframework.ai.mcp.annotation.McpMeta", META),
          counting(
              "org.springframework.ai.mcp.annotation.context.McpRequestContextTypes",
              META_OF_REQUEST),
          counting("org.springaicommunity.mcp.annotation.McpMeta", META),
          counting("org.springaicommunity.mcp.context.McpRequestContextTypes", META_OF_REQUEST));

  private static final ClassValue<Optional<List<String>>> PATHS =
      new ClassValue<>() {
        @Override
        protected Optional<List<String>> computeValue(Class<?> type) {
          return COUNTED.entrySet().stream()
              .filter(known -> Classes.supertype(type, known.getKey()) != null)
              .findFirst()
              .map(Map.Entry::getValue);
        }
      };

  private static final Pattern FRAMEWORKS_KEYS =
      Pattern.compile(
          "(?i)TOOL_CALL_HISTORY|progressToken|traceparent|tracestate|baggage|io\\.modelcontextprotocol/.*|(.*[/._])?(tool_?use|(tool_?)?call)_?id");
  private static final Pattern NOT_PLAIN =
      Pattern.compile(
          "(org\\.springframework\\.ai|io\\.modelcontextprotocol|dev\\.langchain4j|com\\.google\\.adk|java\\.util\\.concurrent)\\..*|java\\.lang\\.StringBu.*");
  private static final int MAX_PLAIN_DEPTH = 5;
  private static final int MAX_PLAIN_PARTS = 1_000;

  private FrameworkContexts() {}

  static @Nullable Shape shapeOf(Class<?> type) {
    return PATHS
        .get(type)
        .map(
            paths ->
                paths.isEmpty()
                    ? LEFT_OUT
                    : new Alias(context -> counted(paths, context, List.of())))
        .orElse(null);
  }

  /** A method's arguments, where of each {@code _meta} among them only these keys count. */
  public static @Nullable Object[] withMetaKeys(
      @Nullable Object[] arguments, List<String> metaKeys) {
    @Nullable Object[] counted = arguments.clone();
    for (int i = 0; i < counted.length; i++) {
      Object argument = counted[i];
      List<String> paths =
          argument == null ? List.of() : PATHS.get(argument.getClass()).orElse(List.of());
      if (argument != null && !paths.isEmpty()) {
        counted[i] = counted(paths, argument, metaKeys);
      }
    }
    return counted;
  }

  /**
   * The part of a context that identifies a call. No context and an empty one say the same.
   *
   * @param metaKeys the only keys of an {@link McpMeta} that count, unless it is empty
   */
  public static Object whatCounts(@Nullable Object context, List<String> metaKeys) {
    if (context instanceof List<?> several) {
      return several.stream().map(each -> whatCounts(each, metaKeys)).toList();
    }
    if (context instanceof McpMeta meta) {
      return meta.counted(metaKeys);
    }
    return context instanceof Map<?, ?> map
        ? plainValues(map)
        : Objects.requireNonNullElse(context, Map.of());
  }

  /** The entries of a context's map that the application chose, and that are data. */
  static Map<Object, Object> plainValues(Map<?, ?> context) {
    Map<Object, Object> plain = new HashMap<>();
    context.forEach(
        (key, value) -> {
          if (key != null
              && value != null
              && !(key instanceof String name && FRAMEWORKS_KEYS.matcher(name).matches())
              && partsLeft(value, 0, MAX_PLAIN_PARTS) >= 0) {
            plain.put(key, value);
          }
        });
    return plain;
  }

  private static @Nullable List<@Nullable Object> counted(
      List<String> paths, Object context, List<String> metaKeys) {
    List<@Nullable Object> values = new ArrayList<>();
    for (String path : paths) {
      Object value = read(context, path);
      if (path.equals(JSON)) {
        values.add(Json.valueOf(value));
      } else if (path.endsWith(META) && value instanceof Map<?, ?> meta) {
        values.add(new McpMeta(meta).counted(metaKeys));
      } else {
        values.add(
            value instanceof Map<?, ?> map
                ? plainValues(map)
                : Objects.requireNonNullElse(value, Map.of()));
      }
    }
    // Ledgers hold digests in which a request's context is null, and those must go on matching.
    boolean isEmptyRequest = paths.contains(META_OF_REQUEST) && Map.of().equals(values.get(0));
    return isEmptyRequest ? null : values;
  }

  private static @Nullable Object read(Object context, String path) {
    Object value = context;
    for (String name : path.split("\\.", -1)) {
      value = value == null ? null : Classes.readField(value, name);
    }
    return value;
  }

  private static Map.Entry<String, List<String>> counting(String type, String... paths) {
    return Map.entry(type, List.of(paths));
  }

  /** Negative if the value is no small tree of data. */
  private static int partsLeft(@Nullable Object value, int depth, int allowed) {
    if (value != null && NOT_PLAIN.matcher(value.getClass().getName()).matches()) {
      return -1;
    }
    Shapes.Shaped shaped = Shapes.resolve(value);
    if (shaped.value() instanceof Serial || depth > MAX_PLAIN_DEPTH) {
      return -1;
    }
    int left = allowed - 1;
    if (shaped.shape() instanceof Shape.Branch branch) {
      for (Iterator<?> parts = branch.parts().apply(shaped.value());
          left >= 0 && parts.hasNext(); ) {
        left = partsLeft(parts.next(), depth + 1, left);
      }
    }
    return left;
  }
}
