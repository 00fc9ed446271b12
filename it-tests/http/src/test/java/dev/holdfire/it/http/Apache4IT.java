package dev.holdfire.it.http;

import static dev.holdfire.it.harness.Fork.guarded;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Reply;
import java.io.OutputStream;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.http.NoHttpResponseException;
import org.apache.http.auth.AuthScope;
import org.apache.http.auth.UsernamePasswordCredentials;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.client.methods.HttpUriRequest;
import org.apache.http.client.methods.RequestBuilder;
import org.apache.http.entity.ContentType;
import org.apache.http.entity.StringEntity;
import org.apache.http.impl.client.BasicCredentialsProvider;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.DefaultServiceUnavailableRetryStrategy;
import org.apache.http.impl.client.HttpClientBuilder;
import org.apache.http.impl.client.HttpClients;
import org.apache.http.impl.client.LaxRedirectStrategy;

/** With a handler and a strategy of the application's, which send anything once more. */
class Apache4IT extends ClientCases {
  HttpClientBuilder builder() {
    return HttpClients.custom()
        .setRedirectStrategy(LaxRedirectStrategy.INSTANCE)
        .setRetryHandler((error, count, context) -> count < 2)
        .setServiceUnavailableRetryStrategy(new DefaultServiceUnavailableRetryStrategy(1, 1));
  }

  @Override
  Client newClient() {
    return using(builder().build());
  }

  @Override
  Set<Fault> resendsAfter(String method) {
    return EnumSet.complementOf(EnumSet.of(Fault.STATUS_408));
  }

  @ForkedTest(bothWays = true, settings = SETTINGS)
  void theDefaultHandlerDoesNotRepeatADelete() {
    Client client = using(builder().setRetryHandler(null).build());
    server().always(Reply.DROP);

    Object outcome = outcomeOf(() -> Tools.write(() -> client.send(request("DELETE"))));

    assertThat(outcome).isInstanceOf(NoHttpResponseException.class);
    assertThat(server().count()).isEqualTo(guarded() ? 1 : 4);
  }

  @ForkedTest(settings = SETTINGS)
  void aChallengeIsAnswered() throws Exception {
    BasicCredentialsProvider passwords = new BasicCredentialsProvider();
    passwords.setCredentials(AuthScope.ANY, new UsernamePasswordCredentials("clerk", "x"));
    Client client = using(builder().setDefaultCredentialsProvider(passwords).build());
    server().next(Reply.status(401).header("WWW-Authenticate", "Basic realm=\"shop\""));

    assertThat(Tools.write(() -> client.send(post()))).isEqualTo(200);
    assertThat(server().count()).isEqualTo(2);
  }

  @ForkedTest(settings = SETTINGS)
  void aFailureToConnectIsRetried() throws Exception {
    List<Integer> asked = new ArrayList<>();
    Client client =
        using(
            builder()
                .setRetryHandler((error, count, context) -> asked.add(count) && count < 3)
                .build());
    Request unheard = unheard();

    outcomeOf(() -> Tools.write(() -> client.send(unheard)));

    assertThat(asked).containsExactly(1, 2, 3);
  }

  @ForkedTest(settings = SETTINGS)
  void anotherAddressIsTriedWhenTheFirstDoesNotConnect() throws Exception {
    InetAddress[] both = deafThenListening();

    assertFailsOver(using(builder().setDnsResolver(host -> both).build()));
  }

  static HttpUriRequest of(Request request) {
    RequestBuilder builder =
        RequestBuilder.create(request.method())
            .setUri(request.url())
            .setConfig(RequestConfig.custom().setSocketTimeout(request.timeoutMillis()).build());
    if (request.body() != null) {
      builder.setEntity(new StringEntity(request.body(), ContentType.TEXT_PLAIN));
    }
    request.headers().forEach(builder::setHeader);
    return builder.build();
  }

  private Client using(CloseableHttpClient client) {
    closing(client);
    return request ->
        client.execute(
            of(request),
            response -> {
              if (response.getEntity() != null) {
                response.getEntity().writeTo(OutputStream.nullOutputStream());
              }
              return response.getStatusLine().getStatusCode();
            });
  }
}
