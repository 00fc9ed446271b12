package dev.holdfire.demo.runner;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Optional;

/** Checks the user's endpoint first, since an export that fails shows only in the agent's log. */
final class Zipkin {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private Zipkin() {}

  /** Sends it an empty list of spans, and says why that failed, if it did. */
  static Optional<String> problem(URI endpoint) throws InterruptedException {
    HttpRequest noSpans =
        HttpRequest.newBuilder(endpoint)
            .version(HttpClient.Version.HTTP_1_1)
            .timeout(TIMEOUT)
            .header("Content-Type", "application/json")
            .POST(BodyPublishers.ofString("[]"))
            .build();
    String subject = "The Zipkin endpoint " + endpoint;
    try {
      int status = HttpClient.newHttpClient().send(noSpans, BodyHandlers.discarding()).statusCode();
      return status < 300 ? Optional.empty() : Optional.of(subject + " answered " + status + ".");
    } catch (IOException e) {
      return Optional.of(subject + " cannot be reached: " + e);
    }
  }
}
