package dev.holdfire.it.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.servers.Servers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** One running {@link Shop}. */
final class Replica implements AutoCloseable {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final Process process;
  private final ByteArrayOutputStream errors = new ByteArrayOutputStream();
  private final CompletableFuture<String> port;

  Replica(Jvm jvm, String name, String partners) throws IOException {
    process =
        jvm.start(
            Shop.class,
            "--shop.replica=" + name,
            "--shop.partners=" + partners,
            "--server.address=127.0.0.1",
            "--server.port=0",
            "--spring.main.banner-mode=off",
            "--spring.datasource.url=" + Servers.databaseUrl(),
            "--spring.datasource.hikari.maximum-pool-size=2",
            "--spring.kafka.bootstrap-servers=" + Servers.brokerAddress(),
            "--spring.kafka.consumer.auto-offset-reset=earliest",
            "--spring.kafka.consumer.heartbeat-interval=500ms",
            "--spring.kafka.consumer.properties.session.timeout.ms=4000");
    var unused = inBackground(() -> process.getErrorStream().transferTo(errors));
    port = inBackground(() -> process.inputReader(UTF_8).readLine());
  }

  String post(String tenant, String path) {
    return postLater(tenant, path).join();
  }

  CompletableFuture<String> postLater(String tenant, String path) {
    assertThat(port.join()).as(this::log).containsOnlyDigits();
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port.join() + path))
            .header("Tenant", tenant)
            .timeout(Duration.ofMinutes(2))
            .POST(HttpRequest.BodyPublishers.noBody())
            .build();
    return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString())
        .thenApply(HttpResponse::body);
  }

  String log() {
    return errors.toString(UTF_8);
  }

  /** Kills it, so that nothing is committed or handed over. */
  @Override
  public void close() throws InterruptedException {
    process.destroyForcibly().waitFor();
  }

  private static <T> CompletableFuture<T> inBackground(Callable<T> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    new Thread(
            () -> {
              try {
                result.complete(work.call());
              } catch (Exception e) {
                result.completeExceptionally(e);
              }
            })
        .start();
    return result.orTimeout(10, MINUTES);
  }
}
