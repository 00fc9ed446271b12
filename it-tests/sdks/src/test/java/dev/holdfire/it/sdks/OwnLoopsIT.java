package dev.holdfire.it.sdks;

import static dev.holdfire.it.harness.Fork.guarded;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpPipeline;
import com.azure.core.http.HttpPipelineBuilder;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.netty.NettyAsyncHttpClientBuilder;
import com.azure.core.http.policy.FixedDelay;
import com.azure.core.http.policy.RetryPolicy;
import com.azure.core.util.Configuration;
import com.azure.core.util.Context;
import com.google.api.client.http.ByteArrayContent;
import com.google.api.client.http.GenericUrl;
import com.google.api.client.http.HttpBackOffIOExceptionHandler;
import com.google.api.client.http.HttpBackOffUnsuccessfulResponseHandler;
import com.google.api.client.http.HttpRequestFactory;
import com.google.api.client.http.HttpResponseException;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.util.BackOff;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.ScriptedServer;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.ktor.client.HttpClientKt;
import io.ktor.client.engine.okhttp.OkHttp;
import io.ktor.client.plugins.HttpRequestRetryKt;
import io.ktor.client.request.HttpRequestBuilder;
import io.ktor.client.request.HttpRequestKt;
import io.ktor.client.statement.HttpStatement;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import kotlin.Unit;
import kotlin.coroutines.EmptyCoroutineContext;
import kotlinx.coroutines.BuildersKt;
import okhttp3.OkHttpClient;
import org.kohsuke.github.GitHub;
import org.kohsuke.github.GitHubBuilder;
import org.kohsuke.github.extras.okhttp3.OkHttpGitHubConnector;

/** SDKs that Holdfire has no hook for. Each builds a new request for every try. */
class OwnLoopsIT extends SdkCase {
  private static final Reply JSON =
      Reply.OK
          .header("Content-Type", "application/json")
          .body("{\"files\":{},\"owner\":{\"login\":\"ann\"}}");

  private ScriptedServer server;

  @ForkedTest(bothWays = true)
  void google() {
    HttpRequestFactory google =
        new NetHttpTransport()
            .createRequestFactory(
                request ->
                    request
                        .setNumberOfRetries(2)
                        .setIOExceptionHandler(
                            new HttpBackOffIOExceptionHandler(BackOff.ZERO_BACKOFF))
                        .setUnsuccessfulResponseHandler(
                            new HttpBackOffUnsuccessfulResponseHandler(BackOff.ZERO_BACKOFF)));
    GenericUrl posts = new GenericUrl(server().url("/posts"));
    Callable<?> publish =
        () ->
            google
                .buildPostRequest(posts, ByteArrayContent.fromString("text/plain", "Hours"))
                .execute();

    assertSentOnce(Reply.DROP, publish, IOException.class);
    assertSentOnce(Reply.status(502), publish, HttpResponseException.class);
    assertRetried(() -> google.buildGetRequest(posts).execute());
  }

  @ForkedTest(bothWays = true)
  void azure() {
    HttpPipeline azure =
        new HttpPipelineBuilder()
            .httpClient(new NettyAsyncHttpClientBuilder().configuration(Configuration.NONE).build())
            .policies(new RetryPolicy(new FixedDelay(2, Duration.ofMillis(1))))
            .build();
    String url = server().url("/messages");
    Callable<?> send =
        () -> azure.sendSync(new HttpRequest(HttpMethod.POST, url).setBody("7"), Context.NONE);
    Callable<?> sendAsync =
        () -> azure.send(new HttpRequest(HttpMethod.POST, url).setBody("7")).block();

    assertSentOnce(Reply.DROP, send, RuntimeException.class);
    assertSentOnce(Reply.DROP, sendAsync, RuntimeException.class);
    assertRetried(() -> azure.sendSync(new HttpRequest(HttpMethod.GET, url), Context.NONE));
  }

  @ForkedTest(bothWays = true)
  void gitHub() throws IOException {
    OkHttpClient okHttp = new OkHttpClient.Builder().retryOnConnectionFailure(false).build();
    GitHub gitHub =
        new GitHubBuilder()
            .withConnector(new OkHttpGitHubConnector(okHttp))
            .withEndpoint(server().url(""))
            .build();

    assertSentOnce(
        Reply.RESET,
        () -> gitHub.createGist().file("hours.txt", "9 to 5").create(),
        IOException.class);
    assertRetried(() -> gitHub.getGist("7"));
  }

  @ForkedTest(bothWays = true)
  void fabric8() {
    Config config = Config.empty();
    config.setMasterUrl(server().url("/"));
    config.setNoProxy(new String[] {"127.0.0.1"});
    config.setRequestRetryBackoffLimit(2);
    config.setRequestRetryBackoffInterval(1);
    KubernetesClient cluster = closing(new KubernetesClientBuilder().withConfig(config).build());
    ConfigMap map =
        new ConfigMapBuilder().withNewMetadata().withName("hours").endMetadata().build();
    var maps = cluster.configMaps().inNamespace("shop");

    assertSentOnce(Reply.RESET, () -> maps.resource(map).create(), KubernetesClientException.class);
    assertRetried(() -> maps.withName("hours").get());
  }

  @ForkedTest(bothWays = true)
  void ktor() {
    io.ktor.client.HttpClient ktor =
        closing(
            HttpClientKt.HttpClient(
                OkHttp.INSTANCE,
                config -> {
                  config.install(
                      HttpRequestRetryKt.getHttpRequestRetry(),
                      retry -> {
                        retry.retryOnException(2, true);
                        retry.constantDelay(1, 0, false);
                        return Unit.INSTANCE;
                      });
                  return Unit.INSTANCE;
                }));

    assertSentOnce(Reply.DROP, () -> execute(ktor, "POST"), IOException.class);
    assertRetried(() -> execute(ktor, "GET"));
  }

  private Object execute(io.ktor.client.HttpClient ktor, String method)
      throws InterruptedException {
    HttpRequestBuilder request = new HttpRequestBuilder();
    request.setMethod(new io.ktor.http.HttpMethod(method));
    HttpRequestKt.url(request, server().url("/transfers"));
    return BuildersKt.<io.ktor.client.statement.HttpResponse>runBlocking(
        EmptyCoroutineContext.INSTANCE,
        (scope, next) -> new HttpStatement(request, ktor).execute(next));
  }

  /** Without the agent, the SDK's second try writes again and hides the loss. */
  private void assertSentOnce(Reply first, Callable<?> write, Class<? extends Exception> error) {
    Throwable thrown = after(first, write);

    assertThat(server().count()).as("after %s: %s", first, thrown).isEqualTo(guarded() ? 1 : 2);
    if (guarded()) {
      assertThat(thrown).isInstanceOf(error);
      assertThat(Fork.log()).doesNotContain("Duplicate write", "not protected");
    } else {
      assertThat(thrown).isNull();
    }
  }

  private void assertRetried(Callable<?> read) {
    assertThat(after(Reply.RESET, read)).isNull();
    assertThat(server().count()).isEqualTo(2);
  }

  private Throwable after(Reply first, Callable<?> body) {
    server().clear();
    server().next(first);
    server().always(JSON);
    return errorOfWrite(body);
  }

  private ScriptedServer server() {
    if (server == null) {
      server = closing(new ScriptedServer());
    }
    return server;
  }
}
