package dev.holdfire.agent.engine.send;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.model.SendNature;
import dev.holdfire.agent.engine.model.Telemetry;
import org.jspecify.annotations.Nullable;

/**
 * Where a client's integration reports the requests that it creates. All is null outside a write.
 */
public final class Clients {
  private final Settings settings;
  private final Telemetry telemetry;

  public Clients(Settings settings, Telemetry telemetry) {
    this.settings = settings;
    this.telemetry = telemetry;
  }

  /** Where a client that knows more than HTTP says makes its {@link SendContext#request}. */
  public @Nullable SendContext here() {
    return SendContext.here(settings, telemetry);
  }

  /** A request in any protocol. The source is the name that its stops carry. */
  public @Nullable Send send(String source, SendNature nature) {
    SendContext context = here();
    return context == null ? null : new Send(context.forKnown(nature), source, nature, null, false);
  }

  /** A request of an HTTP client. The key is the application's own {@code Idempotency-Key}. */
  public @Nullable HttpSend http(String source, String method, String url, @Nullable String key) {
    SendContext context = here();
    return context == null ? null : HttpSend.of(context, source, method, url, key);
  }
}
