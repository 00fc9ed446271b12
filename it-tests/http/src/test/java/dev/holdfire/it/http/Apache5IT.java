package dev.holdfire.it.http;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Reply;
import java.net.URI;
import java.util.Set;
import org.apache.hc.client5.http.auth.Credentials;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.client5.http.classic.ExecChainHandler;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.DefaultHttpRequestRetryStrategy;
import org.apache.hc.client5.http.impl.InMemoryDnsResolver;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.apache.hc.core5.http.io.support.ClassicRequestBuilder;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;

/** With the default strategy, but for its pause. */
class Apache5IT extends ClientCases {
  static final DefaultHttpRequestRetryStrategy PROMPT =
      new DefaultHttpRequestRetryStrategy(1, TimeValue.ofMilliseconds(1));

  HttpClientBuilder builder() {
    return HttpClients.custom().setRetryStrategy(PROMPT).setConnectionManager(pool().build());
  }

  PoolingHttpClientConnectionManagerBuilder pool() {
    return PoolingHttpClientConnectionManagerBuilder.create();
  }

  @Override
  Client newClient() {
    return using(builder().build());
  }

  @Override
  Set<Fault> resendsAfter(String method) {
    return Set.of("POST", "PATCH").contains(method)
        ? Set.of(Fault.STATUS_503)
        : Set.of(Fault.STATUS_503, Fault.LOST, Fault.RESET);
  }

  @ForkedTest(settings = SETTINGS)
  void throttlingIsRetried() throws Exception {
    assertThrottlingIsRetried();
  }

  @ForkedTest(bothWays = true, settings = SETTINGS)
  void aLoopInAnInterceptorDoesNotRepeatAWrite() {
    ExecChainHandler twice =
        (request, scope, chain) -> {
          chain.proceed(ClassicRequestBuilder.copy(request).build(), scope).close();
          return chain.proceed(request, scope);
        };
    Client client = using(builder().addExecInterceptorFirst("twice", twice).build());
    server().always(Reply.status(500));

    Object outcome = outcomeOf(() -> Tools.write(() -> client.send(post())));

    assertThat(server().count()).isEqualTo(guarded() ? 1 : 2);
    assertThat(outcome).asString().contains("500");
  }

  @ForkedTest(settings = SETTINGS)
  void aKeyFromAnInterceptorIsLeftAlone() throws Exception {
    Client client =
        using(
            builder()
                .addRequestInterceptorLast(
                    (request, entity, context) -> request.addHeader(Request.KEY, "own"))
                .build());
    server().next(Fault.STATUS_503.reply);

    assertThat(Tools.write(() -> client.send(post()))).isEqualTo(200);
    Tools.idempotent(unique(), () -> client.send(post()));

    assertThat(keys()).containsExactly("own", "own", "own");
  }

  @ForkedTest(settings = SETTINGS)
  void anotherAddressIsTriedWhenTheFirstDoesNotConnect() throws Exception {
    InMemoryDnsResolver names = new InMemoryDnsResolver();
    names.add("localhost", deafThenListening());

    assertFailsOver(
        using(builder().setConnectionManager(pool().setDnsResolver(names).build()).build()));
  }

  @ForkedTest(settings = SETTINGS)
  void aChallengeIsAnswered() throws Exception {
    Credentials password = new UsernamePasswordCredentials("clerk", new char[] {'x'});
    Client client =
        using(builder().setDefaultCredentialsProvider((scope, context) -> password).build());
    server().next(Reply.status(401).header("WWW-Authenticate", "Basic realm=\"shop\""));

    assertThat(Tools.write(() -> client.send(post()))).isEqualTo(200);
    assertThat(server().count()).isEqualTo(2);
  }

  static RequestConfig config(Request request) {
    return RequestConfig.custom()
        .setResponseTimeout(Timeout.ofMilliseconds(request.timeoutMillis()))
        .build();
  }

  static ClassicHttpRequest of(Request request) {
    HttpUriRequestBase built = new HttpUriRequestBase(request.method(), URI.create(request.url()));
    built.setConfig(config(request));
    if (request.body() != null) {
      built.setEntity(new StringEntity(request.body()));
    }
    request.headers().forEach(built::setHeader);
    return built;
  }

  private Client using(CloseableHttpClient client) {
    closing(client);
    return request ->
        client.execute(
            of(request),
            response -> {
              if (response.getEntity() != null) {
                EntityUtils.toByteArray(response.getEntity());
              }
              return response.getCode();
            });
  }
}
