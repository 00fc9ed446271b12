package dev.holdfire.it.otel;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.holdfire.it.harness.Collector;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The program that JAEGER names, else jaeger-all-in-one, with every listener on loopback. */
final class Jaeger implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final String zipkin = freeAddress();
  private final String query = freeAddress();
  private final Process process;

  Jaeger() throws IOException {
    List<String> command = new ArrayList<>();
    command.add(System.getenv().getOrDefault("JAEGER", "jaeger-all-in-one"));
    command.add("--collector.zipkin.host-port=" + zipkin);
    command.add("--query.http-server.host-port=" + query);
    String collector = freeAddress();
    command.add("--collector.grpc-server.host-port=" + collector);
    command.add("--reporter.grpc.host-port=" + collector);
    for (String listener :
        List.of(
            "admin.http.host-port",
            "collector.http-server.host-port",
            "http-server.host-port",
            "query.grpc-server.host-port",
            "processor.jaeger-binary.server-host-port",
            "processor.jaeger-compact.server-host-port",
            "processor.zipkin-compact.server-host-port")) {
      command.add("--" + listener + "=" + freeAddress());
    }
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    // Or it would send traces of itself to its default ports.
    builder.environment().put("JAEGER_DISABLED", "true");
    process = builder.start();
    awaitReady();
  }

  String zipkinEndpoint() {
    return "http://" + zipkin + "/api/v2/spans";
  }

  /** The spans that have these tags, out of the traces that a search for them finds. */
  List<JsonNode> find(String service, Map<String, String> tags) {
    try {
      String search = URLEncoder.encode(JSON.writeValueAsString(tags), UTF_8);
      URI uri =
          URI.create("http://" + query + "/api/traces?service=" + service + "&tags=" + search);
      List<JsonNode> spans = new ArrayList<>();
      for (JsonNode trace : JSON.readTree(uri.toURL().openStream()).path("data")) {
        trace.path("spans").forEach(spans::add);
      }
      spans.removeIf(
          span -> !tags.keySet().stream().allMatch(key -> tags.get(key).equals(tag(span, key))));
      return spans;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Empty if the span has none. */
  static String tag(JsonNode span, String key) {
    for (JsonNode tag : span.path("tags")) {
      if (tag.path("key").asText().equals(key)) {
        return tag.path("value").asText();
      }
    }
    return "";
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }

  private void awaitReady() throws IOException {
    CompletableFuture<Void> watchdog =
        CompletableFuture.runAsync(
            this::close, CompletableFuture.delayedExecutor(1, TimeUnit.MINUTES));
    BufferedReader log = process.inputReader(UTF_8);
    StringBuilder said = new StringBuilder();
    while (said.indexOf("\"status\":\"ready\"") < 0) {
      String line = log.readLine();
      if (line == null) {
        throw new IOException("Jaeger did not start:\n" + said);
      }
      said.append(line).append('\n');
    }
    watchdog.cancel(false);
    new Thread(() -> discard(log)).start();
  }

  private static void discard(BufferedReader log) {
    try {
      log.transferTo(Writer.nullWriter());
    } catch (IOException closed) {
      // Jaeger was ended.
    }
  }

  private static String freeAddress() throws IOException {
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(Collector.loopback());
      return "127.0.0.1:" + socket.getLocalPort();
    }
  }
}
