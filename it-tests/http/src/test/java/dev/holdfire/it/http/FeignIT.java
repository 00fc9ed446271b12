package dev.holdfire.it.http;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.Mutating;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Reply;
import feign.Feign;
import feign.FeignException;
import feign.HeaderMap;
import feign.Param;
import feign.Request.Options;
import feign.RequestLine;
import feign.RetryableException;
import feign.Retryer;
import feign.Target;
import java.net.URI;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** Over its default client, which is {@code HttpURLConnection}. */
class FeignIT extends ClientCases {
  /** Makes one more attempt. */
  static Retryer prompt() {
    return new Retryer.Default(1, 1, 2);
  }

  interface Api<R> {
    @RequestLine("POST")
    R post(URI url, @HeaderMap Map<String, String> headers, Options options, String body);

    @RequestLine("PUT")
    R put(URI url, @HeaderMap Map<String, String> headers, Options options, String body);

    @RequestLine("DELETE")
    R delete(URI url, @HeaderMap Map<String, String> headers, Options options);

    @RequestLine("GET")
    R get(URI url, @HeaderMap Map<String, String> headers, Options options);

    @RequestLine("HEAD")
    R head(URI url, @HeaderMap Map<String, String> headers, Options options);

    @RequestLine("OPTIONS")
    R options(URI url, @HeaderMap Map<String, String> headers, Options options);
  }

  interface BlockingApi extends Api<String> {}

  interface Orders {
    @Mutating
    @RequestLine("DELETE /orders/{id}")
    void cancel(@Param("id") String id);
  }

  Feign.Builder builder() {
    return Feign.builder().retryer(prompt());
  }

  @Override
  Client newClient() {
    return using(builder());
  }

  /** {@code HttpURLConnection} knows no PATCH. */
  @Override
  List<String> writingMethods() {
    return List.of("POST", "PUT", "DELETE");
  }

  @Override
  Set<Fault> resendsAfter(String method) {
    return EnumSet.allOf(Fault.class);
  }

  /** It streams a body, and {@code HttpURLConnection} cannot send that twice. */
  @Override
  boolean followsRedirects() {
    return false;
  }

  @ForkedTest(settings = SETTINGS)
  void throttlingIsRetried() throws Exception {
    assertThrottlingIsRetried();
  }

  @ForkedTest(bothWays = true, settings = SETTINGS)
  void anInterfaceMayBeTheToolItself() {
    Orders orders =
        Feign.builder()
            .retryer(new Retryer.Default(1, 1, 5))
            .target(Orders.class, server().url(""));
    String id = unique();
    server().always(Reply.DROP);

    assertThat(catchThrowable(() -> orders.cancel(id))).isInstanceOf(RetryableException.class);
    assertThat(server().count()).isEqualTo(guarded() ? 1 : 10);
    assertThat(catchThrowable(() -> orders.cancel(id)))
        .isInstanceOf(guarded() ? RepeatBlockedException.class : RetryableException.class);
  }

  @ForkedTest(settings = SETTINGS)
  void aKeyThatChangesWithEachAttemptDoesNotCount() throws Exception {
    Client client =
        using(
            builder()
                .requestInterceptor(
                    request -> request.removeHeader(Request.KEY).header(Request.KEY, unique())));
    server().next(Reply.DROP);

    assertThat(isHeldAfterSwallowing(() -> client.send(post()))).isTrue();
    assertThat(server().count()).isEqualTo(1);
  }

  static <R> R call(Api<R> api, Request request) {
    URI url = URI.create(request.url());
    Options options =
        new Options(1, TimeUnit.MINUTES, request.timeoutMillis(), TimeUnit.MILLISECONDS, true);
    return switch (request.method()) {
      case "POST" -> api.post(url, request.headers(), options, request.body());
      case "PUT" -> api.put(url, request.headers(), options, request.body());
      case "DELETE" -> api.delete(url, request.headers(), options);
      case "HEAD" -> api.head(url, request.headers(), options);
      case "OPTIONS" -> api.options(url, request.headers(), options);
      default -> api.get(url, request.headers(), options);
    };
  }

  /** Feign throws for a bad status, and may retry only then. */
  static int statusOf(Callable<?> call) throws Exception {
    try {
      call.call();
      return 200;
    } catch (FeignException error) {
      if (error.status() < 300) {
        throw error;
      }
      return error.status();
    }
  }

  private static Client using(Feign.Builder builder) {
    BlockingApi api = builder.target(Target.EmptyTarget.create(BlockingApi.class));
    return request -> statusOf(() -> call(api, request));
  }
}
