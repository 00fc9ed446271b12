package dev.holdfire.it.http;

import static dev.holdfire.it.harness.Fork.guarded;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Reply;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import io.vertx.ext.web.client.HttpResponse;
import io.vertx.ext.web.client.WebClient;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class VertxIT extends ClientCases {
  static {
    // It would pick Log4j, which writes to standard output.
    System.setProperty(
        "vertx.logger-delegate-factory-class-name", "io.vertx.core.logging.JULLogDelegateFactory");
  }

  private Vertx vertx;

  HttpClientOptions options() {
    return new HttpClientOptions();
  }

  @Override
  Client newClient() {
    HttpClient client = vertx().createHttpClient(options());
    return request -> await(exchange(client, request));
  }

  @Override
  Set<Fault> resendsAfter(String method) {
    return Set.of();
  }

  @Override
  boolean watchesIdleConnections() {
    return true;
  }

  @Override
  boolean repeatsStatus() {
    return false;
  }

  /**
   * Closing, telling the handlers and evicting are tasks that follow each other on the one loop.
   */
  @Override
  void awaitEviction() throws Exception {
    for (int task = 0; task < 3; task++) {
      CompletableFuture<Void> turn = new CompletableFuture<>();
      vertx().runOnContext(turn::complete);
      turn.get();
    }
  }

  /** Of a write's redirects it follows only a 303. */
  @Override
  boolean followsRedirects() {
    return false;
  }

  @ForkedTest(bothWays = true, settings = SETTINGS)
  void aRetryThatIsChainedToAFutureOrATimerBelongsToTheCall() throws Exception {
    HttpClient client = vertx().createHttpClient(options());
    server().always(Reply.DROP);
    Callable<Future<Integer>> retrying =
        () ->
            exchange(client, post())
                .recover(lost -> exchange(client, post()))
                .recover(
                    lost -> {
                      Promise<Integer> later = Promise.promise();
                      vertx().setTimer(1, timer -> exchange(client, post()).onComplete(later));
                      return later.future();
                    });

    outcomeOf(() -> Tools.write(() -> await(retrying.call())));

    assertThat(server().count()).isEqualTo(guarded() ? 1 : 3);
  }

  @ForkedTest(settings = SETTINGS)
  void aWriteThatIsChainedToAReadIsSeen() {
    HttpClient client = vertx().createHttpClient(options());
    Callable<Integer> readThenWrite =
        () -> await(exchange(client, request("GET")).compose(read -> exchange(client, post())));

    server().next(Reply.OK, Reply.status(422));
    assertThat(isHeldAfterFailing(readThenWrite)).isFalse();
    assertThat(isHeldAfterFailing(readThenWrite)).isTrue();
  }

  @ForkedTest(settings = SETTINGS)
  void aMessageOnTheEventBusIsATrace() {
    HttpClient client = vertx().createHttpClient(options());
    vertx().eventBus().consumer("orders", order -> {});
    Callable<Object> readThenSend =
        () ->
            await(
                exchange(client, request("GET"))
                    .map(read -> vertx().eventBus().send("orders", "7")));

    assertThat(isHeldAfterFailing(readThenSend)).isTrue();
  }

  @ForkedTest(bothWays = true, settings = SETTINGS)
  void theWebClientIsCoveredToo() throws Exception {
    WebClient client = WebClient.wrap(vertx().createHttpClient(options()));
    Callable<Integer> send =
        () ->
            await(
                client
                    .postAbs(post().url())
                    .sendBuffer(Buffer.buffer("7"))
                    .map(HttpResponse::statusCode));
    server().next(Reply.status(422));
    assertThat(isHeldAfterFailing(send)).isFalse();
    server().clear();
    server().next(Reply.DROP);

    Tools.write(() -> loopByHand(send));

    assertThat(server().count()).isEqualTo(guarded() ? 1 : 2);
  }

  @ForkedTest(bothWays = true, settings = SETTINGS)
  void aRepeatThatIsWrittenInPiecesIsNeverCompleted() throws Exception {
    HttpClient client = vertx().createHttpClient(options());
    Callable<Integer> send =
        () ->
            await(
                client
                    .request(optionsOf(post()).putHeader("Content-Length", "7"))
                    .compose(
                        request -> {
                          request.write("order");
                          request.end("=7");
                          return request.response();
                        })
                    .map(response -> response.statusCode()));
    server().next(Reply.DROP);

    Tools.write(() -> loopByHand(send));

    assertThat(server().count()).isEqualTo(guarded() ? 1 : 2);
  }

  private Vertx vertx() {
    if (vertx == null) {
      vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
      closing(() -> await(vertx.close()));
    }
    return vertx;
  }

  private static Future<Integer> exchange(HttpClient client, Request request) {
    return client
        .request(optionsOf(request))
        .compose(
            open ->
                (request.body() == null ? open.send() : open.send(request.body()))
                    .compose(response -> response.body().map(body -> response.statusCode())));
  }

  private static RequestOptions optionsOf(Request request) {
    RequestOptions options =
        new RequestOptions()
            .setMethod(HttpMethod.valueOf(request.method()))
            .setAbsoluteURI(request.url())
            .setFollowRedirects(true)
            .setIdleTimeout(request.timeoutMillis());
    request.headers().forEach(options::putHeader);
    return options;
  }

  private static <T> T await(Future<T> result) throws Exception {
    return result.toCompletionStage().toCompletableFuture().get();
  }
}
