package dev.holdfire.it.http;


import java.net.URI;
import java.util.Set;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.reactive.ClientHttpConnector;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

/** Over Reactor Netty. */
class WebClientIT extends ClientCases {
  HttpClient netty() {
    ConnectionProvider pool = ConnectionProvider.create("test");
    closing(pool::dispose);
    return HttpClient.create(pool).followRedirect(true);
  }

  ClientHttpConnector connector() {
    return new ReactorClientHttpConnector(netty());
  }

  @Override
  Client newClient() {
    WebClient client = WebClient.builder().clientConnector(connector()).build();
    return request -> exchange(client, request).timeout(request.timeout()).block();
  }

  @Override
  Set<Fault> resendsAfter(String method) {
    return Set.of();
  }

  @Override
  boolean watchesIdleConnections() {
    return true;
  }

  static Mono<Integer> exchange(WebClient client, Request request) {
    WebClient.RequestBodySpec spec = client.method(HttpMethod.valueOf(request.method())).uri(URI.create(request.url()));
    request.headers().forEach(spec::header);
    return (request.body() == null ? spec : spec.bodyValue(request.body()))
        .exchangeToMono(response -> response.bodyToMono(String.class).thenReturn(response.statusCode().value()));
  }
}
