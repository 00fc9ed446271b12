package dev.holdfire.it.reactive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.Mutating;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.resilience.annotation.Retryable;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;

/** Spring's reactive {@code @Retryable}, and its WebClient on Netty's event loops. */
class SpringIT {
  @ForkedTest(bothWays = true)
  void retryableStopsAtAWriteAndCapsARead() {
    try (var context = new AnnotationConfigApplicationContext(Resilient.class, Service.class)) {
      Service service = context.getBean(Service.class);
      Desk lost = Desk.down();
      Desk applied = new Desk();
      Desk reads = Desk.down();
      assertThat(catchThrowable(service.write(lost.farSide::send, Fork.unique())::block))
          .hasRootCauseMessage(Fork.guarded() ? "answer 1 was lost" : "answer 4 was lost");
      assertThat(catchThrowable(service.writeThenFail(applied)::blockLast))
          .hasStackTraceContaining("a later step");
      assertThat(catchThrowable(service.read(reads)::block)).hasStackTraceContaining("was lost");
      assertThat(List.of(lost.count(), applied.count(), reads.count()))
          .isEqualTo(Fork.guarded() ? List.of(1, 1, 3) : List.of(4, 4, 4));
    }
  }

  @ForkedTest(bothWays = true)
  void webClientsAnswersBelongToTheAttemptAndItsRequestsToTheWrite() {
    AtomicInteger failed = new AtomicInteger();
    DisposableServer server =
        HttpServer.create()
            .host("127.0.0.1")
            .port(0)
            .route(
                routes ->
                    routes
                        .get("/page", (request, response) -> response.sendString(Mono.just("page")))
                        .post(
                            "/page",
                            (request, response) -> response.sendString(Mono.just("posted")))
                        .post(
                            "/moved",
                            (request, response) ->
                                response.status(307).header("Location", "/page").send())
                        .post(
                            "/broken",
                            (request, response) ->
                                response
                                    .status(500)
                                    .header("Count", "" + failed.incrementAndGet())
                                    .send()))
            .bindNow();
    try {
      WebClient client =
          WebClient.builder()
              .baseUrl("http://127.0.0.1:" + server.port())
              .clientConnector(
                  new ReactorClientHttpConnector(HttpClient.create().followRedirect(true)))
              .build();
      Desk desk = new Desk();
      Mono<?> writeAfterAnswer =
          client
              .get()
              .uri("/page")
              .retrieve()
              .bodyToMono(String.class)
              .flatMap(page -> Mono.fromSupplier(desk::write))
              .then(Mono.error(new IllegalStateException("a later step")));
      assertThatThrownBy(writeAfterAnswer.retry(2)::block).hasMessage("a later step");
      assertThat(desk.count()).isEqualTo(Fork.guarded() ? 1 : 3);

      Poster poster = new Poster(client);
      assertThatThrownBy(poster.post("/broken", Fork.unique())::block)
          .isInstanceOf(WebClientResponseException.InternalServerError.class);
      assertThat(failed).hasValue(Fork.guarded() ? 1 : 3);
      assertThat(poster.post("/moved", Fork.unique()).block()).isEqualTo("posted");
    } finally {
      server.disposeNow();
    }
  }

  @EnableResilientMethods
  static class Resilient {}

  static class Service {
    @Mutating
    @Retryable(delay = 1)
    public Mono<String> write(UnaryOperator<String> farSide, String what) {
      return Mono.fromSupplier(() -> farSide.apply(what));
    }

    @Retryable(delay = 1)
    public Flux<String> writeThenFail(Desk desk) {
      return Mono.fromSupplier(desk::write)
          .concatWith(Mono.error(new IllegalStateException("a later step")));
    }

    @Retryable(delay = 1)
    public Mono<String> read(Desk desk) {
      return Mono.fromSupplier(desk::read);
    }
  }

  private record Poster(WebClient client) {
    @Mutating
    Mono<String> post(String path, String body) {
      return client.post().uri(path).bodyValue(body).retrieve().bodyToMono(String.class).retry(2);
    }
  }
}
