package dev.holdfire.it.http;

import java.util.EnumSet;
import java.util.Set;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.apache.hc.core5.io.CloseMode;
import org.junit.jupiter.api.Tag;
import org.springframework.http.client.reactive.ClientHttpConnector;
import org.springframework.http.client.reactive.HttpComponentsClientHttpConnector;

/** The connector streams a body, and the client neither retries nor redirects such a request. */
@Tag("slow")
class WebClientOverApacheIT extends WebClientIT {
  @Override
  boolean repeatsStatus() {
    return false;
  }

  @Override
  boolean hasRepeatableBodies() {
    return false;
  }

  @Override
  ClientHttpConnector connector() {
    CloseableHttpAsyncClient client = Apache5AsyncIT.retrying(1).build();
    closing(() -> client.close(CloseMode.IMMEDIATE));
    return new HttpComponentsClientHttpConnector(client);
  }

  @Override
  Set<Fault> resendsAfter(String method) {
    return method.startsWith("P") ? Set.of() : EnumSet.allOf(Fault.class);
  }

  @Override
  boolean followsRedirects() {
    return false;
  }
}
