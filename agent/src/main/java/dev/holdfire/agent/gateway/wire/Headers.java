package dev.holdfire.agent.gateway.wire;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The HTTP headers that belong to a message, as opposed to the connection that carried it. */
public record Headers(List<Map.Entry<String, String>> all) {
  public static final Headers NONE = new Headers(List.of());
  public static final String SESSION = "Mcp-Session-Id";
  public static final String REVISION = "MCP-Protocol-Version";
  public static final String CONTENT_TYPE = "Content-Type";
  public static final String JSON = "application/json";
  public static final String EVENTS = "text/event-stream";

  private static final Pattern OF_ONE_HOP =
      Pattern.compile(
          "(?i)connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|http2-settings"
              + "|host|expect|content-length|accept-encoding");

  private static final Pattern CREDENTIAL =
      Pattern.compile(
          "(?i)(?!mcp-param-|idempotency-|holdfire-|sec-).*(auth|cookie|key|token|secret|passw|credential|jwt|client-cert).*"
              + "|(x-.*|remote-)user(-?(id|name))?");

  /** Those that are to be passed on. */
  public static Headers endToEnd(Stream<Map.Entry<String, String>> received) {
    return new Headers(
        received.filter(header -> !OF_ONE_HOP.matcher(header.getKey()).matches()).toList());
  }

  public @Nullable String get(String name) {
    for (Map.Entry<String, String> header : all) {
      if (header.getKey().equalsIgnoreCase(name)) {
        return header.getValue();
      }
    }
    return null;
  }

  /** In place of any of that name. A null value only removes those. */
  public Headers with(String name, @Nullable String value) {
    Headers others = without(name::equalsIgnoreCase);
    return value == null
        ? others
        : new Headers(
            Stream.concat(others.all.stream(), Stream.of(Map.entry(name, value))).toList());
  }

  /** These, and of the others those whose names are not among them. */
  public Headers over(Headers others) {
    return new Headers(
        Stream.concat(all.stream(), others.without(name -> get(name) != null).all.stream())
            .toList());
  }

  public Headers without(Predicate<String> isDropped) {
    return new Headers(all.stream().filter(header -> !isDropped.test(header.getKey())).toList());
  }

  public boolean announceEvents() {
    String type = get(CONTENT_TYPE);
    return type != null && type.toLowerCase(Locale.ROOT).startsWith(EVENTS);
  }

  /** Those that may say who calls, in an order that does not depend on the client. */
  public List<String> credentials() {
    return all.stream()
        .filter(header -> CREDENTIAL.matcher(header.getKey()).matches())
        .map(header -> header.getKey().toLowerCase(Locale.ROOT) + ": " + header.getValue())
        .sorted()
        .toList();
  }

  /** Only the names, since a value may be a credential. */
  @Override
  public String toString() {
    return all.stream().map(Map.Entry::getKey).toList().toString();
  }
}
