package dev.holdfire.it.http;

import static dev.holdfire.it.harness.Fork.guarded;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Reply;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.StringRequestContent;
import org.eclipse.jetty.client.WWWAuthenticationProtocolHandler;

class JettyIT extends ClientCases {
  static HttpClient started(HttpCase owner) throws Exception {
    HttpClient client = new HttpClient();
    client.start();
    // It would turn a 401 without a challenge into an error.
    client.getProtocolHandlers().remove(WWWAuthenticationProtocolHandler.NAME);
    owner.closing(client::stop);
    return client;
  }

  @Override
  Client newClient() throws Exception {
    HttpClient client = started(this);
    return request -> of(client, request).send().getStatus();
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

  @ForkedTest(bothWays = true, settings = SETTINGS)
  void aRetryFromAListenerBelongsToTheCall() throws Exception {
    HttpClient client = started(this);
    CompletableFuture<Object> retried = new CompletableFuture<>();
    server().next(Reply.DROP);

    Tools.write(
        () -> {
          of(client, post()).send(lost -> of(client, post()).send(retried::complete));
          return retried.get();
        });

    assertThat(server().count()).isEqualTo(guarded() ? 1 : 2);
  }

  private static org.eclipse.jetty.client.Request of(HttpClient client, Request request) {
    return client
        .newRequest(request.url())
        .method(request.method())
        .idleTimeout(request.timeoutMillis(), TimeUnit.MILLISECONDS)
        .headers(headers -> request.headers().forEach(headers::put))
        .body(request.body() == null ? null : new StringRequestContent(request.body()));
  }
}
