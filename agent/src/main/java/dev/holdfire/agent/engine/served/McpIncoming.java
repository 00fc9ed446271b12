package dev.holdfire.agent.engine.served;

import dev.holdfire.agent.config.ScopeFrom;
import dev.holdfire.agent.engine.frame.Caller;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.Wire;
import dev.holdfire.agent.identity.Digest;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@code tools/call} with a key, in the terms of a request with headers. */
public final class McpIncoming implements Incoming {
  private static final String CREDENTIALS = "Authorization";

  /** No setting can name this header, so it gives no tool a scope. */
  private static final ScopeFrom HTTP_CREDENTIALS =
      new ScopeFrom(ScopeFrom.Source.HEADER, "(credentials)");

  private final String tool;
  private final @Nullable Object invocation;
  private final Digest whose;

  private McpIncoming(String tool, @Nullable Object invocation, Digest whose) {
    this.tool = tool;
    this.invocation = invocation;
    this.whose = whose;
  }

  /**
   * Null if its {@code _meta} has no key.
   *
   * @param context what counts of all that the tool gets besides its arguments
   */
  public static @Nullable ServedRequest begin(
      Serving serving, String name, Map<String, ?> meta, Supplier<Object> context) {
    Object given = meta.get(Wire.META_KEY);
    if (given == null) {
      return null;
    }
    RequestKey key =
        given instanceof String text
            ? RequestKey.of(Wire.META_KEY, List.of(text))
            : RequestKey.notText(Wire.META_KEY);
    Frame parent = Frames.capture();
    Digest whose = Digest.of(context.get(), Frame.callerOf(parent).nameFrom(HTTP_CREDENTIALS));
    return serving.begin(parent, new McpIncoming(name, meta.get(Wire.META_INVOCATION), whose), key);
  }

  /**
   * Whether an HTTP request looks like MCP's, whose key is in its body and comes to light later.
   */
  static boolean mayBeCarriedBy(Incoming http) {
    if (!http.header("MCP-Protocol-Version").isEmpty()) {
      return true;
    }
    List<String> values = http.header("Accept");
    String accepted = values.size() == 1 ? values.get(0) : String.join(",", values);
    return accepted.contains("text/event-stream") && accepted.contains("application/json");
  }

  /** Hands the credentials of such a request down to the call in it. */
  static Caller callerWith(List<String> credentials) {
    return credentials.isEmpty()
        ? Caller.NOBODY
        : Caller.NOBODY.withDefault(HTTP_CREDENTIALS, Digest.of(credentials).toString());
  }

  @Override
  public String method() {
    return "MCP";
  }

  @Override
  public String path() {
    return tool;
  }

  @Override
  public List<String> header(String name) {
    if (name.equalsIgnoreCase(CREDENTIALS)) {
      return List.of(whose.toString());
    }
    return name.equalsIgnoreCase(Wire.INVOCATION_ID) && invocation instanceof String id
        ? List.of(id)
        : List.of();
  }

  @Override
  public Collection<String> headerNames() {
    return List.of(CREDENTIALS);
  }
}
