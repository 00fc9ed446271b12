package dev.holdfire.agent.integration.framework;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.log.Log;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells which MCP server a client's transport leads to, by its URL or its command. Either may hold
 * a credential, so only a digest leaves this class.
 *
 * <p>Transports come from many jars and share no interface, so they are read by the names of their
 * fields.
 */
public final class McpAddresses {
  private static final int MAX_WRAPPERS = 5;
  private static final WeakIdentityMap<Object, String> BY_TRANSPORT = new WeakIdentityMap<>();

  private McpAddresses() {}

  /** The same for every client of one server, in every process. */
  public static String serverOf(Object transport) {
    String known = BY_TRANSPORT.get(transport);
    if (known != null) {
      return known;
    }
    String found = find(transport, 0);
    if (found == null) {
      Log.warnOnce(
          ("The MCP transport %s has no URL or command that Holdfire can read, so a write in doubt"
                  + " is held only for calls through the same transport object.")
              .formatted(transport.getClass().getName()));
    }
    String server = found != null ? found : UUID.randomUUID().toString();
    return BY_TRANSPORT.computeIfAbsent(transport, () -> server);
  }

  /** For a transport that keeps its process and forgets the SDK's {@code ServerParameters}. */
  public static void started(Object transport, Object parameters) {
    BY_TRANSPORT.put(transport, digest(command(parameters)));
  }

  private static @Nullable String find(Object transport, int depth) {
    String url = url(transport);
    if (url != null) {
      return digest(List.of(url));
    }
    Object parameters = Objects.requireNonNullElse(first(transport, "params"), transport);
    if (first(parameters, "command", "image") != null) {
      return digest(command(parameters));
    }
    // A decorator, such as one for tracing, leads where the transport inside it does.
    Object decorator =
        Proxy.isProxyClass(transport.getClass())
            ? Proxy.getInvocationHandler(transport)
            : transport;
    for (Field field : Classes.fields(decorator.getClass())) {
      boolean holdsTransport = field.getType().getName().endsWith("Transport");
      Object inner = holdsTransport ? Classes.read(field, decorator) : null;
      if (inner != null && depth < MAX_WRAPPERS) {
        String known = BY_TRANSPORT.get(inner);
        return known != null ? known : find(inner, depth + 1);
      }
    }
    return null;
  }

  private static @Nullable String url(Object transport) {
    Object base = first(transport, "baseUri", "url", "sseUrl");
    Object endpoint = first(transport, "endpoint", "sseEndpoint");
    Object webClient = first(transport, "webClient");
    if (webClient != null) {
      // Spring's client appends the endpoint to its base, where the SDK's resolves it.
      String prefix = baseOf(webClient);
      return prefix == null ? absolute(endpoint) : prefix.replaceFirst("/$", "") + endpoint;
    }
    if (base instanceof URI uri && endpoint instanceof String path) {
      try {
        return uri.resolve(path).toString();
      } catch (IllegalArgumentException malformed) {
        return uri + path;
      }
    }
    return base == null ? absolute(endpoint) : base + Objects.toString(endpoint, "");
  }

  private static @Nullable String absolute(@Nullable Object endpoint) {
    return endpoint != null && endpoint.toString().contains("://") ? endpoint.toString() : null;
  }

  private static @Nullable String baseOf(Object webClient) {
    Object factory = first(webClient, "uriBuilderFactory");
    Object base = factory == null ? null : first(factory, "baseUri");
    try {
      return base == null ? null : (String) base.getClass().getMethod("toUriString").invoke(base);
    } catch (ReflectiveOperationException unknownBuilder) {
      return null;
    }
  }

  /** One command is another server with another account or database in its environment. */
  private static List<String> command(Object parameters) {
    List<String> words = new ArrayList<>();
    for (String name : List.of("dockerHost", "image", "command", "args")) {
      Object part = first(parameters, name);
      if (part instanceof List<?> several) {
        several.forEach(word -> words.add(String.valueOf(word)));
      } else if (part != null) {
        words.add(part.toString());
      }
    }
    if (first(parameters, "env", "environment") instanceof Map<?, ?> variables) {
      TreeSet<String> own = new TreeSet<>();
      variables.forEach(
          (name, value) -> {
            // What is merely inherited, such as PATH or TERM, may differ after a restart.
            if (!Objects.equals(value, System.getenv(String.valueOf(name)))) {
              own.add(name + "=" + value);
            }
          });
      words.addAll(own);
    }
    return words;
  }

  private static @Nullable Object first(Object owner, String... fields) {
    return Stream.of(fields)
        .map(name -> Classes.readField(owner, name))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  private static String digest(List<String> words) {
    try {
      byte[] text = String.join("\0", words).getBytes(UTF_8);
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text));
    } catch (NoSuchAlgorithmException everyJdkHasIt) {
      throw new IllegalStateException(everyJdkHasIt);
    }
  }
}
