package dev.holdfire.it.http;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** What a test asks of any client. The body is null where the method usually has none. */
record Request(
    String method, String url, Map<String, String> headers, String body, Duration timeout) {
  static final String KEY = "Idempotency-Key";
  static final String ANY_HOST_KEY = "Holdfire-Key";
  static final String INVOCATION = "Holdfire-Invocation-Id";
  static final String REFUSAL = "Holdfire-Refusal";

  /** Only turns a hang into a failure. */
  static final Duration PATIENT = Duration.ofSeconds(30);

  static Request of(String method, String url) {
    boolean hasBody = method.startsWith("P");
    return new Request(method, url, Map.of(), hasBody ? "order=7" : null, PATIENT);
  }

  Request header(String name, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(name, value);
    return new Request(method, url, more, body, timeout);
  }

  Request body(String text) {
    return new Request(method, url, headers, text, timeout);
  }

  Request impatient() {
    return new Request(method, url, headers, body, Duration.ofMillis(500));
  }

  int timeoutMillis() {
    return (int) timeout.toMillis();
  }
}
