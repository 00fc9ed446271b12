package dev.holdfire.agent.engine.served;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfire.agent.engine.model.Wire;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A refusal as a caller is told it, in the terms of RFC 9457. No text in it needs escaping.
 *
 * @param refusal one word for the decision
 * @param invocationId the call to look up or resolve
 */
public record Problem(
    int status, String refusal, String title, String detail, @Nullable String invocationId) {
  /** Tells a guarded caller that the answer is Holdfire's, and no proof that nothing happened. */
  public static final String REFUSAL_HEADER = Wire.REFUSAL;

  public static final String CONTENT_TYPE = "application/problem+json";

  /** The headers of the HTTP answer, apart from its length. */
  public Map<String, String> headers() {
    Map<String, String> headers = new LinkedHashMap<>();
    headers.put("Content-Type", CONTENT_TYPE);
    headers.put(REFUSAL_HEADER, refusal);
    if (isTemporary()) {
      headers.put("Retry-After", "1");
    }
    return headers;
  }

  /** Whether the same request may well be answered a moment later. */
  public boolean isTemporary() {
    return refusal.equals(Wire.RUNNING) || refusal.equals(Wire.UNRECORDED);
  }

  public byte[] body() {
    String id = invocationId == null ? "" : ",\"invocationId\":\"" + invocationId + "\"";
    return """
        {"type":"urn:holdfire:refusal:%s","title":"%s","status":%s,"detail":"%s"%s}"""
        .formatted(refusal, title, status, detail, id)
        .getBytes(UTF_8);
  }
}
