package dev.holdfire.agent.engine.send;

import dev.holdfire.agent.engine.model.Wire;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a write of an idempotent call tells the far side.
 *
 * @param keys null if the application has given the request a key of its own
 */
record OutboundIds(UUID invocation, DerivedKeys.@Nullable Keys keys) {
  @Nullable String derivedKey() {
    return keys == null ? null : keys.withHost();
  }

  /** The headers to add to a request that has this {@code Idempotency-Key}, or none. */
  Map<String, String> headers(@Nullable String presentKey) {
    if (presentKey != null && presentKey.equals(derivedKey())) {
      // Either an earlier sending has left them all, or the client of a third party's service has
      // set the key before it signed the request. That service has no use for the others.
      return Map.of();
    }
    Map<String, String> headers = new LinkedHashMap<>();
    // A guarded far side prefers Holdfire-Key, which must not overrule the application's own key.
    if (presentKey == null && keys != null) {
      headers.put(Wire.IDEMPOTENCY_KEY, keys.withHost());
      headers.put(Wire.HOLDFIRE_KEY, keys.forAnyHost());
    }
    headers.put(Wire.INVOCATION_ID, invocation.toString());
    return headers;
  }
}
