package dev.holdfire.it.older;

import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.ScriptedServer;
import io.opentelemetry.javaagent.OpenTelemetryAgent;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.springframework.core.retry.RetryPolicy;
import org.springframework.core.retry.RetryTemplate;

class FirstSpring7IT extends OlderCases {
  @Override
  List<Use> uses() {
    return List.of(
        Use.retry(
            "Spring Framework Retry",
            attempt ->
                new RetryTemplate(RetryPolicy.builder().delay(Duration.ZERO).build())
                    .execute(attempt::get)),
        Use.of("OpenTelemetry", true, FirstSpring7IT::isARequestInAWriteTraced));
  }

  @Override
  Jvm jvm() throws Exception {
    URI agent =
        OpenTelemetryAgent.class.getProtectionDomain().getCodeSource().getLocation().toURI();
    return super.jvm()
        .options(
            "-javaagent:" + Path.of(agent),
            "-Dotel.traces.exporter=none",
            "-Dotel.metrics.exporter=none",
            "-Dotel.logs.exporter=none");
  }

  private static boolean isARequestInAWriteTraced() {
    try (ScriptedServer server = new ScriptedServer()) {
      HttpRequest request = HttpRequest.newBuilder(URI.create(server.url("/7"))).DELETE().build();
      Tools.write(() -> HttpClient.newHttpClient().send(request, BodyHandlers.discarding()));
      return server.requests().get(0).header("traceparent") != null;
    }
  }
}
