package dev.holdfire.demo.app;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;

/** Calls the service that keeps tickets and sends emails. */
public final class HelpDeskClient {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);

  private final HttpClient http;
  private final URI base;

  /** The base address ends in a slash. */
  public HelpDeskClient(HttpClient http, URI base) {
    this.http = http;
    this.base = base;
  }

  String get(String path) {
    return send(HttpRequest.newBuilder(base.resolve(path)).GET());
  }

  String post(String path, String body) {
    return send(HttpRequest.newBuilder(base.resolve(path)).POST(BodyPublishers.ofString(body)));
  }

  private String send(HttpRequest.Builder request) {
    HttpResponse<String> response;
    try {
      response = http.send(request.timeout(TIMEOUT).build(), BodyHandlers.ofString());
    } catch (IOException e) {
      throw new HelpDeskException("The help desk did not answer.", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new HelpDeskException("Interrupted while waiting for the help desk.", e);
    }
    if (response.statusCode() >= 300) {
      throw new HelpDeskException("The help desk answered " + response.statusCode() + ".");
    }
    return response.body();
  }
}
