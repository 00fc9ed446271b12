package dev.holdfire.it.http;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.Mutating;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Reply;
import java.io.IOException;
import java.net.URI;
import java.util.Set;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.client.HttpServerErrorException;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.support.RestClientAdapter;
import org.springframework.web.service.annotation.PostExchange;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;

/** Over Apache HttpClient 5, which it picks when that is on the class path. */
class RestClientIT extends ClientCases {
  interface Orders {
    @Mutating
    @PostExchange("/orders")
    void place(@RequestBody String order);
  }

  @Override
  Client newClient() {
    CloseableHttpClient pool =
        closing(HttpClients.custom().setRetryStrategy(Apache5IT.PROMPT).build());
    return request -> {
      HttpComponentsClientHttpRequestFactory factory =
          new HttpComponentsClientHttpRequestFactory(pool);
      factory.setHttpContextFactory(
          (method, url) -> {
            HttpClientContext context = HttpClientContext.create();
            context.setRequestConfig(Apache5IT.config(request));
            return context;
          });
      return send(factory, request);
    };
  }

  @Override
  Set<Fault> resendsAfter(String method) {
    return Set.of("POST", "PATCH").contains(method)
        ? Set.of(Fault.STATUS_503)
        : Set.of(Fault.STATUS_503, Fault.LOST, Fault.RESET);
  }

  @ForkedTest(bothWays = true, settings = SETTINGS)
  void anInterfaceMayBeTheToolItself() {
    RestClient defaults = RestClient.create(server().url(""));
    Orders orders =
        HttpServiceProxyFactory.builderFor(RestClientAdapter.create(defaults))
            .build()
            .createClient(Orders.class);
    String order = unique();
    server().next(Reply.status(503), Reply.status(503));

    assertThat(catchThrowable(() -> orders.place(order)))
        .isInstanceOf(HttpServerErrorException.class);
    assertThat(server().count()).isEqualTo(guarded() ? 1 : 2);
    assertThat(catchThrowable(() -> orders.place(order)) instanceof RepeatBlockedException)
        .isEqualTo(guarded());
  }

  static int send(ClientHttpRequestFactory factory, Request request) {
    RestClient.RequestBodySpec spec =
        RestClient.builder()
            .requestFactory(factory)
            .build()
            .method(HttpMethod.valueOf(request.method()))
            .uri(URI.create(request.url()));
    request.headers().forEach(spec::header);
    if (request.body() != null) {
      spec.body(request.body());
    }
    return spec.exchange((sent, response) -> drain(response));
  }

  static void fill(ClientHttpRequest out, Request request) throws IOException {
    request.headers().forEach(out.getHeaders()::set);
    if (request.body() != null) {
      out.getBody().write(request.body().getBytes(UTF_8));
    }
  }

  static int drain(ClientHttpResponse response) throws IOException {
    int status = response.getStatusCode().value();
    if (status < 400) {
      response.getBody().readAllBytes();
    }
    return status;
  }
}
