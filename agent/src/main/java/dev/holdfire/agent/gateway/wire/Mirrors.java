package dev.holdfire.agent.gateway.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The HTTP headers that repeat parts of a stateless request, and must match it. */
public final class Mirrors {
  private static final String METHOD = "Mcp-Method";
  private static final String NAME = "Mcp-Name";
  private static final String PARAMETER = "Mcp-Param-";
  private static final Pattern ENCODED = Pattern.compile("=\\?base64\\?(.*)\\?=");
  private static final Pattern PLAIN = Pattern.compile("[!-~]([ -~]*[!-~])?");
  private static final Pattern TOKEN = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
  private static final int MAX_DEPTH = 20;

  private Mirrors() {}

  public static boolean isOne(String header) {
    return header.equalsIgnoreCase(METHOD)
        || header.equalsIgnoreCase(NAME)
        || header.regionMatches(true, 0, PARAMETER, 0, PARAMETER.length());
  }

  /** The schema is that of the tool's input, which says which arguments are repeated. */
  public static Headers of(Message request, RawJson schema) {
    String name = nameIn(request);
    Headers standard =
        Headers.NONE
            .with(Headers.REVISION, encoded(request.revision()))
            .with(METHOD, encoded(request.method()))
            .with(NAME, encoded(name));
    return withArguments(standard, schema, request.params().get("arguments"), 0);
  }

  /** The first of the standard headers that is missing or says something else, or null. */
  public static @Nullable String mismatch(Message request, Headers given) {
    return of(request, RawJson.ABSENT).all().stream()
        .filter(
            expected ->
                !Objects.equals(
                    decoded(expected.getValue()), decoded(given.get(expected.getKey()))))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(null);
  }

  private static @Nullable String nameIn(Message request) {
    return switch (request.method()) {
      case Message.CALL, "prompts/get" -> request.params().get("name").asText();
      case "resources/read" -> request.params().get("uri").asText();
      case "tasks/get", "tasks/update", "tasks/cancel" -> request.params().get("taskId").asText();
      default -> null;
    };
  }

  private static Headers withArguments(Headers found, RawJson schema, RawJson value, int depth) {
    String name = schema.get("x-mcp-header").asText();
    if (value.isNullOrAbsent() || depth > MAX_DEPTH) {
      return found;
    }
    if (name != null && TOKEN.matcher(name).matches() && !value.isObject() && !value.isArray()) {
      return found.with(
          PARAMETER + name, encoded(requireNonNullElse(value.asText(), value.toString())));
    }
    Headers more = found;
    for (Map.Entry<String, RawJson> property : schema.get("properties").members().entrySet()) {
      more = withArguments(more, property.getValue(), value.get(property.getKey()), depth + 1);
    }
    return more;
  }

  private static @Nullable String encoded(@Nullable String text) {
    return text == null || (PLAIN.matcher(text).matches() && !ENCODED.matcher(text).matches())
        ? text
        : "=?base64?" + Base64.getEncoder().encodeToString(text.getBytes(UTF_8)) + "?=";
  }

  private static @Nullable String decoded(@Nullable String header) {
    Matcher encoded = ENCODED.matcher(requireNonNullElse(header, ""));
    try {
      return encoded.matches()
          ? new String(Base64.getDecoder().decode(encoded.group(1)), UTF_8)
          : header;
    } catch (IllegalArgumentException notBase64) {
      return null;
    }
  }
}
