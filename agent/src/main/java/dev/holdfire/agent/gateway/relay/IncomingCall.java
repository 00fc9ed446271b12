package dev.holdfire.agent.gateway.relay;

import dev.holdfire.agent.engine.model.Wire;
import dev.holdfire.agent.engine.served.Incoming;
import dev.holdfire.agent.engine.served.RequestKey;
import dev.holdfire.agent.gateway.wire.Headers;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.RawJson;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@code tools/call} as a served request, whose key is in its {@code _meta}. */
record IncomingCall(Message request, Headers headers) implements Incoming {
  @Nullable RequestKey key() {
    RawJson given = request.meta().get(Wire.META_KEY);
    if (given.isNullOrAbsent()) {
      return null;
    }
    String text = given.asText();
    return text == null
        ? RequestKey.notText(Wire.META_KEY)
        : RequestKey.of(Wire.META_KEY, List.of(text));
  }

  @Override
  public String method() {
    return "MCP";
  }

  @Override
  public String path() {
    return Catalog.nameIn(request);
  }

  @Override
  public List<String> header(String name) {
    String invocation =
        name.equalsIgnoreCase(Wire.INVOCATION_ID)
            ? request.meta().get(Wire.META_INVOCATION).asText()
            : null;
    return Stream.ofNullable(invocation != null ? invocation : headers.get(name)).toList();
  }

  /** None counts as a credential here, since those have named the signed-in user already. */
  @Override
  public Collection<String> headerNames() {
    return List.of();
  }
}
