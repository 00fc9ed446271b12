package dev.holdfire.it.http;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Invocation;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Reply;
import java.io.IOException;
import java.net.InetAddress;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.Dispatcher;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.RequestBody;
import okhttp3.Response;

class OkHttpIT extends ClientCases {
  OkHttpClient.Builder builder() {
    return new OkHttpClient.Builder();
  }

  Response execute(Call call) throws Exception {
    return call.execute();
  }

  @Override
  Client newClient() {
    return using(builder());
  }

  @Override
  Set<Fault> resendsAfter(String method) {
    return EnumSet.complementOf(EnumSet.of(Fault.TIMEOUT));
  }

  @ForkedTest(settings = SETTINGS)
  void anotherAddressIsTriedWhenTheFirstDoesNotConnect() throws Exception {
    List<InetAddress> both = List.of(deafThenListening());

    assertFailsOver(using(builder().dns(host -> both)));
  }

  @ForkedTest(settings = SETTINGS)
  void aChallengeIsAnswered() throws Exception {
    server().next(Reply.status(401));
    Client client =
        using(
            builder()
                .authenticator(
                    (route, no) ->
                        no.request().newBuilder().header("Authorization", "yes").build()));

    assertThat(Tools.write(() -> client.send(post()))).isEqualTo(200);
    assertThat(server().count()).isEqualTo(2);
  }

  @ForkedTest(settings = SETTINGS)
  void theResultOfAWriteIsReadAgain() throws Exception {
    server()
        .next(
            Reply.status(303).header("Location", server().url("/orders/7")),
            Fault.STATUS_503.reply);

    assertThat(isHeldAfterSwallowing(() -> send(post()))).isFalse();
    assertThat(methods()).containsExactly("POST", "GET", "GET");
  }

  @ForkedTest(bothWays = true, settings = SETTINGS)
  void anInterceptorThatTriesAgainGetsTheFirstOutcome() throws Exception {
    OkHttpClient client =
        builder().retryOnConnectionFailure(false).addInterceptor(OkHttpIT::thrice).build();
    server().always(Reply.status(500).body("out of stock"));

    try (Response response = Tools.write(() -> execute(client.newCall(of(post()))))) {
      assertThat(response.code()).isEqualTo(500);
      assertThat(response.body().string()).isEqualTo("out of stock");
    }
    assertThat(server().count()).isEqualTo(guarded() ? 1 : 3);

    server().clear();
    server().always(Reply.DROP);
    assertThat(outcomeOf(() -> Tools.write(() -> execute(client.newCall(of(post()))))))
        .isInstanceOf(Exception.class);
    assertThat(server().count()).isEqualTo(guarded() ? 1 : 3);
  }

  @ForkedTest(settings = SETTINGS)
  void anInterceptorMayFetchATokenAndTryAgainAfterThrottling() throws Exception {
    Interceptor fetchesToken =
        chain -> {
          chain.proceed(of(Request.of("POST", server().url("/token")))).close();
          return chain.proceed(chain.request());
        };
    Client client = using(builder().addInterceptor(fetchesToken).addInterceptor(OkHttpIT::thrice));
    server().next(Reply.OK, Reply.status(429));

    assertThat(Tools.idempotent(unique(), () -> client.send(post()))).isEqualTo(200);
    assertThat(keys()).hasSize(3);
    assertThat(keys().get(0)).as("a request for a token is no write").isNull();
    assertThat(keys().get(1)).isNotNull().isEqualTo(keys().get(2));

    server().next(Reply.OK, Reply.status(429));
    assertThat(Tools.write(() -> client.send(post()))).isEqualTo(200);
  }

  @ForkedTest(settings = SETTINGS)
  void aKeyFromAnInterceptorCountsOnlyWhileItStaysTheSame() throws Exception {
    Client steady = using(builder().addNetworkInterceptor(adding(() -> "own")));
    Client fresh = using(builder().addNetworkInterceptor(adding(Fork::unique)));

    server().next(Fault.STATUS_503.reply);
    assertThat(Tools.write(() -> steady.send(post()))).isEqualTo(200);
    Tools.idempotent(unique(), () -> steady.send(post()));
    assertThat(keys()).containsExactly("own", "own", "own");

    server().clear();
    server().next(Fault.STATUS_503.reply);
    assertThat(isHeldAfterSwallowing(() -> fresh.send(post()))).isTrue();
    assertThat(server().count()).isEqualTo(1);
  }

  @ForkedTest(settings = SETTINGS)
  void aQueuedCallBelongsToItsOwnCaller() throws Exception {
    Dispatcher oneAtATime = new Dispatcher();
    oneAtATime.setMaxRequests(1);
    Interceptor seesTool =
        chain -> {
          // Outside a tool, each has an id of its own.
          String tool =
              Invocation.current().id().equals(Invocation.current().id()) ? "inside" : "outside";
          return chain.proceed(chain.request().newBuilder().header("Tool", tool).build());
        };
    OkHttpClient client = builder().dispatcher(oneAtATime).addInterceptor(seesTool).build();
    CountDownLatch bothQueued = new CountDownLatch(1);
    server().next(Reply.after(bothQueued, Fault.STATUS_503.reply), Fault.STATUS_503.reply);

    Tools.write(
        () -> {
          Future<Response> own = enqueue(client.newCall(of(post())));
          Future<Response> other = Tools.outside(() -> enqueue(client.newCall(of(post()))));
          bothQueued.countDown();
          own.get().close();
          other.get().close();
          return null;
        });

    assertThat(server().requests())
        .extracting(request -> request.header("Tool"))
        .containsExactly("inside", "outside", "outside");
  }

  @ForkedTest(bothWays = true, settings = SETTINGS)
  void aWriteThatOutlivesItsToolIsStillSentOnce() throws Exception {
    OkHttpClient client = builder().build();
    CountDownLatch toolReturned = new CountDownLatch(1);
    server().next(Reply.after(toolReturned, Fault.STATUS_503.reply));

    Future<Response> answer =
        Tools.write(() -> List.of(enqueue(client.newCall(of(post()))))).get(0);
    toolReturned.countDown();

    answer.get().close();
    assertThat(server().count()).isEqualTo(guarded() ? 1 : 2);
  }

  static CompletableFuture<Response> enqueue(Call call) {
    CompletableFuture<Response> answer = new CompletableFuture<>();
    call.enqueue(
        new Callback() {
          @Override
          public void onResponse(Call done, Response response) {
            answer.complete(response);
          }

          @Override
          public void onFailure(Call done, IOException error) {
            answer.completeExceptionally(error);
          }
        });
    return answer;
  }

  private Client using(OkHttpClient.Builder builder) {
    OkHttpClient client = builder.build();
    return request -> {
      Call call = client.newBuilder().readTimeout(request.timeout()).build().newCall(of(request));
      try (Response response = execute(call)) {
        response.body().bytes();
        return response.code();
      }
    };
  }

  private static okhttp3.Request of(Request request) {
    RequestBody body = request.body() == null ? null : RequestBody.create(request.body(), null);
    okhttp3.Request.Builder builder =
        new okhttp3.Request.Builder().url(request.url()).method(request.method(), body);
    request.headers().forEach(builder::header);
    return builder.build();
  }

  private static Interceptor adding(Supplier<String> key) {
    return chain ->
        chain.proceed(chain.request().newBuilder().addHeader(Request.KEY, key.get()).build());
  }

  private static Response thrice(Interceptor.Chain chain) throws IOException {
    for (int attempt = 1; attempt < 3; attempt++) {
      try {
        Response response = chain.proceed(chain.request());
        if (response.isSuccessful()) {
          return response;
        }
        response.close();
      } catch (IOException again) {
        // The last attempt's error is the one that counts.
      }
    }
    return chain.proceed(chain.request());
  }
}
