package dev.holdfire.agent.engine.send;

import dev.holdfire.agent.engine.model.SendNature;
import org.jspecify.annotations.Nullable;

/**
 * What a client knows of an HTTP request, beyond what HTTP says.
 *
 * @param nature {@code WRITE} leaves that to the method and URL
 * @param token by which the far side knows a repeat, if that is not the {@code Idempotency-Key}
 * @param isOfService whether the client knows which of its service's operations write, so that such
 *     a write is one even under a model's call
 */
public record Operation(SendNature nature, @Nullable String token, boolean isOfService) {
  public static final Operation UNKNOWN = new Operation(SendNature.WRITE, null, false);
  public static final Operation READ = new Operation(SendNature.HARMLESS, null, false);

  public static Operation ofService(SendNature nature, @Nullable String token) {
    return new Operation(nature, token, true);
  }
}
