package dev.holdfire.it.http;

import java.net.URI;
import java.util.List;
import java.util.Set;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.web.client.NoOpResponseErrorHandler;
import org.springframework.web.client.RestTemplate;

/** Over {@code HttpURLConnection}, which it makes stream a body. */
@SuppressWarnings("removal") // Applications use it still.
class RestTemplateIT extends ClientCases {
  @Override
  Client newClient() {
    return request -> {
      SimpleClientHttpRequestFactory factory = new SimpleClientHttpRequestFactory();
      factory.setReadTimeout(request.timeoutMillis());
      RestTemplate template = new RestTemplate(factory);
      template.setErrorHandler(new NoOpResponseErrorHandler());
      return template.execute(
          URI.create(request.url()),
          HttpMethod.valueOf(request.method()),
          out -> RestClientIT.fill(out, request),
          RestClientIT::drain);
    };
  }

  /** {@code HttpURLConnection} knows no PATCH. */
  @Override
  List<String> writingMethods() {
    return List.of("POST", "PUT", "DELETE");
  }

  @Override
  Set<Fault> resendsAfter(String method) {
    return Set.of("GET", "HEAD", "OPTIONS").contains(method)
        ? Set.of(Fault.LOST, Fault.RESET)
        : Set.of();
  }

  @Override
  boolean followsRedirects() {
    return false;
  }
}
