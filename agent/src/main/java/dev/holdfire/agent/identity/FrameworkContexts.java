package dev.holdfire.agent.identity;

import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.identity.Shape.Alias;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The context objects that agent frameworks pass to tools. What the application put there says
 * whose call it is, and counts. History, call ids and live objects change on a repeat, and do not.
 */
final class FrameworkContexts {
  private static final String LANGCHAIN4J = "dev.langchain4j.invocation.";
  private static final Shape LEFT_OUT = new Alias(context -> null);

  /** The fields that count, by class or interface. */
  private static final Map<String, List<String>> COUNTED =
      Map.of(
          "org.springframework.ai.chat.model.ToolContext",
          List.of("context"),
          LANGCHAIN4J + "InvocationParameters",
          List.of("map"),
          LANGCHAIN4J + "DefaultInvocationContext",
          List.of("chatMemoryId", "invocationParameters"),
          LANGCHAIN4J + "LangChain4jManaged",
          List.of());

  private static final Set<String> FRAMEWORKS_KEYS =
      Set.of("TOOL_CALL_HISTORY", "progressToken", "traceparent", "tracestate");
  private static final Pattern NOT_PLAIN =
      Pattern.compile(
          "(org\\.springframework\\.ai|io\\.modelcontextprotocol|dev\\.langchain4j|com\\.google\\.adk|java\\.util\\.concurrent)\\..*|java\\.lang\\.StringBu.*");
  private static final int MAX_PLAIN_DEPTH = 5;
  private static final int MAX_PLAIN_PARTS = 1_000;

  private FrameworkContexts() {}

  static @Nullable Shape shapeOf(Class<?> type) {
    for (Map.Entry<String, List<String>> known : COUNTED.entrySet()) {
      if (Classes.supertype(type, known.getKey()) != null) {
        List<Field> fields =
            known.getValue().stream()
                .map(name -> Classes.field(type, name))
                .filter(Objects::nonNull)
                .toList();
        return fields.isEmpty() ? LEFT_OUT : new Alias(context -> counted(fields, context));
      }
    }
    return null;
  }

  /** The entries of a context's map that the application chose, and that are data. */
  static Map<Object, Object> plainValues(Map<?, ?> context) {
    Map<Object, Object> plain = new HashMap<>();
    context.forEach(
        (key, value) -> {
          if (key != null
              && value != null
              && !FRAMEWORKS_KEYS.contains(key)
              && partsLeft(value, 0, MAX_PLAIN_PARTS) >= 0) {
            plain.put(key, value);
          }
        });
    return plain;
  }

  private static List<@Nullable Object> counted(List<Field> fields, Object context) {
    List<@Nullable Object> values = new ArrayList<>();
    for (Field field : fields) {
      Object value = Classes.read(field, context);
      values.add(value instanceof Map<?, ?> map ? plainValues(map) : value);
    }
    return values;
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
