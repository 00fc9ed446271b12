package dev.holdfire.it.http;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Mutating;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Reply;
import java.net.URI;
import java.util.Set;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.reactive.ClientHttpConnector;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import org.springframework.web.reactive.function.client.support.WebClientAdapter;
import org.springframework.web.service.annotation.PostExchange;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

/** Over Reactor Netty. */
class WebClientIT extends ClientCases {
  interface Orders {
    @Mutating
    @PostExchange("/orders")
    Mono<String> place(@RequestBody String order);
  }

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
    // The timeout runs from the call, so it is put off until the request has arrived.
    return request ->
        exchange(client, request)
            .timeout(Flux.interval(request.timeout()).filter(tick -> server().count() > 0))
            .block();
  }

  @Override
  Set<Fault> resendsAfter(String method) {
    return Set.of();
  }

  @Override
  boolean watchesIdleConnections() {
    return true;
  }

  @ForkedTest(bothWays = true, settings = SETTINGS)
  void aRetryOperatorInTheBodyRepeatsOnlyWhatIsSafe() {
    WebClient client = WebClient.builder().clientConnector(connector()).build();
    Mono<String> write =
        client
            .post()
            .uri(server().url("/orders"))
            .bodyValue("7")
            .retrieve()
            .bodyToMono(String.class);
    server().next(Reply.status(429));
    server().always(Reply.status(500));

    outcomeOf(() -> Tools.write(() -> write.retry(3).block()));

    assertThat(server().count()).isEqualTo(guarded() ? 2 : 4);
  }

  @ForkedTest(bothWays = true, settings = SETTINGS)
  void anInterfaceMayBeTheToolItself() {
    WebClient client =
        WebClient.builder().clientConnector(connector()).baseUrl(server().url("")).build();
    Orders orders =
        HttpServiceProxyFactory.builderFor(WebClientAdapter.create(client))
            .build()
            .createClient(Orders.class);
    String order = unique();
    server().always(Reply.status(500));

    assertThat(outcomeOf(() -> orders.place(order).retry(2).block()))
        .isInstanceOf(WebClientResponseException.class);
    assertThat(server().count()).isEqualTo(guarded() ? 1 : 3);
    assertThat(outcomeOf(() -> orders.place(order).block()) instanceof RepeatBlockedException)
        .isEqualTo(guarded());
  }

  static Mono<Integer> exchange(WebClient client, Request request) {
    WebClient.RequestBodySpec spec =
        client.method(HttpMethod.valueOf(request.method())).uri(URI.create(request.url()));
    request.headers().forEach(spec::header);
    return (request.body() == null ? spec : spec.bodyValue(request.body()))
        .exchangeToMono(
            response ->
                response.bodyToMono(String.class).thenReturn(response.statusCode().value()));
  }
}
