package dev.holdfire.it.declaring;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.holdfire.Holdfire;
import dev.holdfire.IdempotencyKey;
import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import dev.holdfire.it.calls.ToolCase;
import dev.holdfire.it.harness.ForkedTest;
import feign.Feign;
import feign.FeignException;
import feign.Param;
import feign.RequestLine;
import feign.Retryer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.client.HttpServerErrorException;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.support.RestClientAdapter;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.annotation.PostExchange;
import org.springframework.web.service.annotation.PutExchange;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;

/** Generated HTTP clients, which have no implementation behind their proxy. */
class HttpInterfaceIT extends ToolCase implements AutoCloseable {
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final String url = "http://localhost:" + server.getAddress().getPort();

  HttpInterfaceIT() throws IOException {
    server.createContext("/", this::serve);
    server.start();
  }

  @ForkedTest(bothWays = true)
  void aFeignClientIsTheTool() {
    assertIsTheTool(this::feign, FeignException.class);
  }

  @ForkedTest(bothWays = true)
  void aSpringHttpInterfaceIsTheTool() {
    assertIsTheTool(this::spring, HttpServerErrorException.class);
  }

  @ForkedTest
  void aSpringProxyInFrontOfAFeignClientIsNoSecondInvocation() {
    assertIsTheTool(() -> (TicketApi) new ProxyFactory(feign()).getProxy(), FeignException.class);
  }

  @ForkedTest
  void aDefaultMethodOfAClientIsOneInvocation() {
    for (TicketApi client : List.of(feign(), spring())) {
      runs(() -> client.createUrgent(title));
      assertThat(triesOfAFailingCall(client::createUrgent)).isEqualTo(1);
    }
  }

  private void assertIsTheTool(
      Supplier<TicketApi> clients, Class<? extends Throwable> gatewayTimeout) {
    TicketApi client = clients.get();
    far.losingAnswers(1);
    Throwable error = thrown(gatewayTimeout, () -> client.create(title));
    assertThat(Holdfire.explain(error)).hasSize(guarded() ? 1 : 0);
    assertHeld(() -> client.create(title));
    assertHeld(() -> clients.get().create(title));
    runs(() -> client.create(unique()));

    assertThat(client.pay(title).equals(client.pay(title))).isEqualTo(guarded());
    assertRead(client::find);
  }

  private TicketApi feign() {
    return Feign.builder().retryer(Retryer.NEVER_RETRY).target(TicketApi.class, url);
  }

  private TicketApi spring() {
    RestClient http =
        RestClient.builder()
            .baseUrl(url)
            .requestFactory(new SimpleClientHttpRequestFactory())
            .build();
    return HttpServiceProxyFactory.builderFor(RestClientAdapter.create(http))
        .build()
        .createClient(TicketApi.class);
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      try {
        byte[] answer = far.send(exchange.getRequestURI().getPath()).getBytes(UTF_8);
        exchange.sendResponseHeaders(200, answer.length);
        exchange.getResponseBody().write(answer);
      } catch (UncheckedIOException lost) {
        exchange.sendResponseHeaders(504, -1);
      }
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }

  public interface TicketApi {
    @Mutating
    @RequestLine("POST /tickets/{title}")
    @PostExchange("/tickets/{title}")
    String create(@Param("title") @PathVariable String title);

    @Mutating
    @RequestLine("PUT /payments/{invoice}")
    @PutExchange("/payments/{invoice}")
    String pay(@IdempotencyKey @Param("invoice") @PathVariable String invoice);

    @ReadOnly
    @RequestLine("GET /tickets/{title}")
    @GetExchange("/tickets/{title}")
    String find(@Param("title") @PathVariable String title);

    @Mutating
    default String createUrgent(String title) {
      return create("urgent-" + title);
    }
  }
}
