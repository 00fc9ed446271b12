package dev.holdfire.it.http;


import java.net.URI;
import java.util.Set;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.web.client.RestTemplate;

/** Over {@code HttpURLConnection}, which it makes stream a body. */
class RestTemplateIT extends ClientCases {
  @Override
  Client newClient() {
    return request -> {
      SimpleClientHttpRequestFactory factory = new SimpleClientHttpRequestFactory();
      factory.setReadTimeout(request.timeoutMillis());
      RestTemplate template = new RestTemplate(factory);
      template.setErrorHandler(response -> false);
      return template.execute(
          URI.create(request.url()),
          HttpMethod.valueOf(request.method()),
          out -> RestClientIT.fill(out, request),
          RestClientIT::drain);
    };
  }

  @Override
  Set<Fault> resendsAfter(String method) {
    return Set.of("GET", "HEAD", "OPTIONS").contains(method) ? Set.of(Fault.LOST, Fault.RESET) : Set.of();
  }

  @Override
  boolean followsRedirects() {
    return false;
  }
}
