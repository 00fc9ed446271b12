package dev.holdfire.it.http;

import org.eclipse.jetty.client.HttpClient;
import org.junit.jupiter.api.Tag;
import org.springframework.http.client.JettyClientHttpRequestFactory;

/** Spring writes the body from the caller's thread, once the request has begun. */
@Tag("slow")
class RestClientOverJettyIT extends JettyIT {
  /** Jetty cannot rewind such a body. */
  @Override
  boolean followsRedirects() {
    return false;
  }

  @Override
  Client newClient() throws Exception {
    HttpClient client = started(this);
    return request -> {
      JettyClientHttpRequestFactory factory = new JettyClientHttpRequestFactory(client);
      factory.setReadTimeout(request.timeout());
      return RestClientIT.send(factory, request);
    };
  }
}
