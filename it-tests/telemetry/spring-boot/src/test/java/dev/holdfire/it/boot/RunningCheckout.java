package dev.holdfire.it.boot;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.Ports;
import dev.holdfire.it.harness.ScriptedServer;
import dev.holdfire.it.harness.Waits;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One run of {@link Checkout}. Its log and its standard streams go to files. */
final class RunningCheckout implements AutoCloseable {
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  final int port = Ports.reserve();
  private final Path folder;
  private final Process process;

  RunningCheckout(Jvm jvm, List<String> program, ScriptedServer bank, Path folder, String... more)
      throws IOException {
    this.folder = folder;
    List<String> arguments = new ArrayList<>(program);
    arguments.add("--server.port=" + port);
    arguments.add("--bank=" + bank.url("/charges"));
    arguments.add("--logging.file.name=" + folder.resolve("log"));
    arguments.add("--management.endpoints.web.exposure.include=prometheus");
    // Prometheus before 2.43 refuses a whole scrape for the exemplars of sampled traces.
    arguments.add("--management.tracing.sampling.probability=0");
    arguments.addAll(List.of(more));
    this.process =
        jvm.options(arguments.toArray(String[]::new))
            .builder()
            .redirectOutput(folder.resolve("out").toFile())
            .redirectError(folder.resolve("err").toFile())
            .start();
    Waits.until(() -> !process.isAlive() || read("out").contains("Started Checkout"));
    assertThat(process.isAlive()).as(read("out") + read("err")).isTrue();
  }

  String checkOut(String tenant, String order, String traceId)
      throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url("/" + tenant + "/orders/" + order)))
            .header("traceparent", "00-" + traceId + "-00f067aa0ba902b7-00")
            .POST(HttpRequest.BodyPublishers.noBody())
            .build();
    return HTTP.send(request, BodyHandlers.ofString()).body();
  }

  String url(String path) {
    return "http://127.0.0.1:" + port + path;
  }

  /** What is in "log", "out" or "err" so far. */
  String read(String name) {
    try {
      return Files.readString(folder.resolve(name));
    } catch (IOException notThereYet) {
      return "";
    }
  }

  /** Empty while nobody answers. */
  static String get(String url) {
    try {
      return HTTP.send(HttpRequest.newBuilder(URI.create(url)).build(), BodyHandlers.ofString())
          .body();
    } catch (IOException notListening) {
      return "";
    } catch (InterruptedException e) {
      throw new AssertionError("Interrupted", e);
    }
  }

  void stop() throws IOException, InterruptedException {
    process.getOutputStream().close();
    assertThat(process.waitFor(1, MINUTES)).isTrue();
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}
