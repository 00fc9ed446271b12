package dev.holdfire.it.http;

import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Reply;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

class JdkClientIT extends ClientCases {
  HttpClient.Builder builder() {
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .followRedirects(HttpClient.Redirect.ALWAYS);
  }

  @Override
  Client newClient() {
    HttpClient client = builder().build();
    return request -> {
      HttpResponse<InputStream> response = client.send(of(request), BodyHandlers.ofInputStream());
      try (InputStream body = response.body()) {
        body.readAllBytes();
      }
      return response.statusCode();
    };
  }

  @Override
  Set<Fault> resendsAfter(String method) {
    return Set.of(Fault.LOST, Fault.RESET);
  }

  @ForkedTest(settings = SETTINGS)
  void aChallengeIsAnsweredWithTheSameKey() throws Exception {
    server().next(Reply.status(401).header("WWW-Authenticate", "Basic realm=\"shop\""));
    HttpClient client = builder().authenticator(new UrlConnectionIT.Password()).build();
    Callable<Integer> send = () -> client.send(of(post()), BodyHandlers.discarding()).statusCode();

    assertThat(Tools.idempotent(unique(), send)).isEqualTo(200);

    assertThat(keys()).hasSize(2).doesNotContainNull().containsOnly(keys().get(0));
  }

  @ForkedTest(settings = SETTINGS)
  void aToolThatStopsWaitingIsHeldAndOneThatNeverWaitsIsNot() throws Exception {
    server().always(Reply.SILENCE);
    HttpClient client = builder().build();
    Callable<CompletableFuture<?>> start =
        () -> client.sendAsync(of(post()), BodyHandlers.discarding());

    assertThat(isHeldAfterSwallowing(() -> onceRead(start).cancel(true))).isTrue();
    assertThat(isHeldAfterSwallowing(() -> start.call().get(1, TimeUnit.MILLISECONDS))).isTrue();
    assertThat(isHeldAfterSwallowing(() -> start.call().orTimeout(1, TimeUnit.MILLISECONDS).join()))
        .isTrue();
    assertThat(isHeldAfterSwallowing(() -> start.call().isDone())).isFalse();
  }

  @ForkedTest(settings = SETTINGS)
  void aBodyThatTheToolDoesNotWantIsNoLoss() throws Exception {
    server().always(Reply.OK.body("x".repeat(10_000)));
    HttpClient client = builder().build();

    boolean isHeld =
        isHeldAfterSwallowing(
            () -> {
              client.send(of(post()), BodyHandlers.ofInputStream()).body().close();
              return client.send(of(post()), BodyHandlers.ofString());
            });

    assertThat(isHeld).isFalse();
  }

  static HttpRequest of(Request request) {
    HttpRequest.Builder builder =
        HttpRequest.newBuilder(URI.create(request.url()))
            .timeout(request.timeout())
            .method(
                request.method(),
                request.body() == null
                    ? BodyPublishers.noBody()
                    : BodyPublishers.ofString(request.body()));
    request.headers().forEach(builder::header);
    return builder.build();
  }
}
