package dev.holdfire.it.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.ScriptedServer;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.client.methods.HttpGet;
import org.apache.http.client.methods.HttpPost;
import org.apache.http.impl.client.HttpClients;
import org.springframework.web.client.RestTemplate;
import reactor.core.Disposable;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

/** What requests prove about a call, whichever client makes them. */
class EvidenceIT extends HttpCase {
  private final Client client = new JdkClientIT().newClient();

  @Mutating(notAppliedOn = ConnectException.class)
  static void failingAsListed(String id, @Incidental Callable<?> body) throws ConnectException {
    outcomeOf(body);
    throw new ConnectException("The next host is down");
  }

  @ForkedTest(bothWays = true, settings = SETTINGS)
  void aListedErrorDoesNotUndoAnEarlierWrite() {
    for (Reply reply : List.of(Reply.status(500), Reply.CUT_BODY, Reply.OK, Reply.status(422))) {
      server().clear();
      server().always(reply);
      String id = Fork.unique();
      outcomeOf(
          () ->
              InnerRetry.of(
                  () -> {
                    failingAsListed(id, () -> client.send(post()));
                    return 200;
                  }));

      boolean isTurnedAway = reply instanceof Reply.Answer answer && answer.status() == 422;
      assertThat(server().count())
          .as("%s", reply)
          .isEqualTo(Fork.guarded() && !isTurnedAway ? 1 : 3);
    }
  }

  @ForkedTest(bothWays = true, settings = SETTINGS)
  void aRetryInTheBodyDoesNotRepeatATraceOfItsAttempt() throws Exception {
    Request unheard = Request.of("POST", "http://127.0.0.1:" + deafPort() + "/orders");
    server().always(Reply.status(429));
    for (Request request : List.of(unheard, post())) {
      BlockingQueue<String> outbox = new LinkedBlockingQueue<>();
      Callable<Integer> attempt =
          () -> {
            outbox.put("in the attempt");
            return InnerRetry.of(() -> client.send(request));
          };

      outcomeOf(
          () ->
              Tools.write(
                  () -> {
                    outbox.put("before the retry");
                    return InnerRetry.of(attempt);
                  }));

      assertThat(outbox).hasSize(Fork.guarded() ? 2 : 4);
    }
    // The innermost retry repeats no trace, so it keeps its three attempts.
    assertThat(server().count()).isEqualTo(Fork.guarded() ? 3 : 9);
  }

  @ForkedTest(settings = SETTINGS)
  @SuppressWarnings("removal") // Applications use RestTemplate still.
  void aBodyThatItsWriterFlushesBelongsToTheRequest() {
    String url = server().url("/orders");
    Callable<?> withConverter = () -> new RestTemplate().postForObject(url, "order", String.class);
    Callable<?> byHand =
        () -> {
          var connection = (HttpURLConnection) URI.create(url).toURL().openConnection();
          connection.setDoOutput(true);
          connection.setFixedLengthStreamingMode(5);
          try (Writer body = new OutputStreamWriter(connection.getOutputStream(), UTF_8)) {
            body.append("order").flush();
          }
          return connection.getResponseCode();
        };

    for (Callable<?> write : List.of(withConverter, byHand)) {
      server().always(Reply.status(429));
      assertThat(isHeldAfterFailing(write)).isFalse();
      server().always(Reply.OK);
      assertThat(isHeldAfterFailing(write)).isTrue();
    }
  }

  @ForkedTest(settings = SETTINGS)
  void aCallThatABreakerOrALimiterDoesNotPermitIsNeverSent() throws Exception {
    CircuitBreaker breaker = CircuitBreaker.ofDefaults("shop");
    breaker.transitionToForcedOpenState();
    RateLimiter limiter =
        RateLimiter.of(
            "shop",
            RateLimiterConfig.custom()
                .limitForPeriod(1)
                .limitRefreshPeriod(Duration.ofHours(1))
                .timeoutDuration(Duration.ZERO)
                .build());
    limiter.drainPermissions();
    Callable<Integer> write = () -> client.send(post());

    for (Callable<Integer> barred :
        List.of(breaker.decorateCallable(write), RateLimiter.decorateCallable(limiter, write))) {
      assertThat(isHeldAfterFailing(barred)).isFalse();
      assertThat(isHeldAfterFailing(() -> write.call() + barred.call())).isTrue();

      Iterator<Callable<Integer>> attempts = List.of(barred, barred, write).iterator();
      assertThat(Tools.write(() -> InnerRetry.of(() -> attempts.next().call()))).isEqualTo(200);
    }
    assertThat(server().count()).isEqualTo(4);
  }

  @ForkedTest(settings = SETTINGS)
  void aWriteThatFindsNoFreeConnectionIsNeverSent() throws Exception {
    server().always(Reply.SILENCE);
    ConnectionProvider pool =
        ConnectionProvider.builder("one")
            .maxConnections(1)
            .pendingAcquireTimeout(Duration.ofMillis(1))
            .build();
    closing(pool::dispose);
    var netty = HttpClient.create(pool).baseUrl(server().url("/orders"));
    Disposable occupant =
        onceRead(() -> netty.get().response().subscribe(answer -> {}, error -> {}));
    closing(occupant::dispose);
    assertThat(isHeldAfterFailing(() -> netty.post().response().block())).as("Netty").isFalse();

    server().always(Reply.OK.body("unread"));
    var apache = closing(HttpClients.custom().setMaxConnTotal(1).build());
    HttpPost impatient = new HttpPost(server().url("/orders"));
    impatient.setConfig(RequestConfig.custom().setConnectionRequestTimeout(1).build());
    closing(apache.execute(new HttpGet(server().url("/orders"))));
    assertThat(isHeldAfterFailing(() -> apache.execute(impatient))).as("Apache").isFalse();
    assertThat(methods()).containsExactly("GET", "GET");
  }

  @ForkedTest(settings = SETTINGS)
  void aFailedHandshakeIsNeverSent() {
    ScriptedServer untrusted = closing(new ScriptedServer(Tls.CONTEXT));

    assertThat(isHeldAfterFailing(() -> client.send(Request.of("POST", untrusted.url("/orders")))))
        .isFalse();
    assertThat(untrusted.count()).isZero();
  }
}
