package dev.holdfire.it.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Reply;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.hc.client5.http.HttpRequestRetryStrategy;
import org.apache.hc.client5.http.async.methods.SimpleHttpRequest;
import org.apache.hc.client5.http.async.methods.SimpleHttpResponse;
import org.apache.hc.client5.http.impl.ChainElement;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.apache.hc.client5.http.impl.async.HttpAsyncClientBuilder;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.core5.concurrent.FutureCallback;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.reactor.IOReactorConfig;
import org.apache.hc.core5.util.TimeValue;

/** With a strategy of the application's, and one dispatcher thread for all callers. */
class Apache5AsyncIT extends ClientCases {
  private static final IOReactorConfig ONE_THREAD =
      IOReactorConfig.custom()
          .setIoThreadCount(1)
          .setSelectInterval(TimeValue.ofMilliseconds(20))
          .build();

  static HttpAsyncClientBuilder retrying(int reportsOfAFailure) {
    return HttpAsyncClients.custom()
        .setRetryStrategy(new Eager())
        .setIOReactorConfig(ONE_THREAD)
        .addExecInterceptorBefore(
            ChainElement.MAIN_TRANSPORT.name(),
            "reports",
            FailureReports.exactly(reportsOfAFailure));
  }

  HttpAsyncClientBuilder builder(int reportsOfAFailure) {
    return retrying(reportsOfAFailure);
  }

  @Override
  boolean repeatsStatus() {
    return false;
  }

  @Override
  Client newClient() {
    CloseableHttpAsyncClient client = started();
    return request -> client.execute(of(request), null).get().getCode();
  }

  @Override
  Set<Fault> resendsAfter(String method) {
    return EnumSet.allOf(Fault.class);
  }

  @Override
  boolean watchesIdleConnections() {
    return true;
  }

  @ForkedTest(settings = SETTINGS)
  void throttlingIsRetried() throws Exception {
    assertThrottlingIsRetried();
  }

  @ForkedTest(settings = SETTINGS)
  void aLossThatIsReportedTwiceRepeatsNoWrite() throws Exception {
    CloseableHttpAsyncClient client = started(2);
    server().next(Reply.DROP);

    assertThat(isHeldAfterSwallowing(() -> client.execute(of(post()), null).get())).isTrue();

    // The one dispatcher would have begun a retry before it gets to this request.
    client.execute(of(request("GET")), null).get();
    assertThat(methods()).containsExactly("POST", "GET");
  }

  @ForkedTest(settings = SETTINGS)
  void aCancelledWriteIsHeld() throws Exception {
    CloseableHttpAsyncClient client = started();
    server().always(Reply.SILENCE);

    assertThat(
            isHeldAfterSwallowing(
                () -> onceRead(() -> client.execute(of(post()), null)).cancel(true)))
        .isTrue();
  }

  @ForkedTest(settings = SETTINGS)
  void aRequestFromACallbackBelongsToWhoeverMadeTheFirst() throws Exception {
    server().always(request -> request.method().equals("GET") ? Reply.OK : Fault.STATUS_503.reply);

    Tools.write(
        () -> {
          CloseableHttpAsyncClient client = started();
          readThenWrite(client).get();
          assertThat(methods()).containsExactly("GET", "POST");
          return Tools.outside(() -> readThenWrite(client)).get();
        });

    assertThat(methods()).containsExactly("GET", "POST", "GET", "POST", "POST");
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callbacks carry the answers.
  private CompletableFuture<SimpleHttpResponse> readThenWrite(CloseableHttpAsyncClient client) {
    CompletableFuture<SimpleHttpResponse> written = new CompletableFuture<>();
    Then write = read -> client.execute(of(post()), (Then) written::complete);
    client.execute(of(request("GET")), write);
    return written;
  }

  final CloseableHttpAsyncClient started() {
    return started(1);
  }

  private CloseableHttpAsyncClient started(int reportsOfAFailure) {
    CloseableHttpAsyncClient client = builder(reportsOfAFailure).build();
    closing(() -> client.close(CloseMode.IMMEDIATE));
    client.start();
    return client;
  }

  static SimpleHttpRequest of(Request request) {
    SimpleHttpRequest built = SimpleHttpRequest.create(request.method(), request.url());
    built.setConfig(Apache5IT.config(request));
    if (request.body() != null) {
      built.setBody(request.body(), ContentType.TEXT_PLAIN);
    }
    request.headers().forEach(built::setHeader);
    return built;
  }

  private interface Then extends FutureCallback<SimpleHttpResponse> {
    @Override
    default void failed(Exception error) {
      completed(null);
    }

    @Override
    default void cancelled() {
      completed(null);
    }
  }

  /** The default strategy retries a reset only if the client did not take it for a close. */
  private static final class Eager implements HttpRequestRetryStrategy {
    @Override
    public boolean retryRequest(
        HttpRequest request, IOException error, int count, HttpContext context) {
      return count < 2;
    }

    @Override
    public boolean retryRequest(HttpResponse response, int count, HttpContext context) {
      return count < 2 && Set.of(408, 429, 503).contains(response.getCode());
    }

    @Override
    public TimeValue getRetryInterval(HttpResponse response, int count, HttpContext context) {
      return TimeValue.ZERO_MILLISECONDS;
    }
  }
}
