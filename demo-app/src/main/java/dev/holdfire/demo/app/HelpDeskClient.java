package dev.holdfire.demo.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;

/** Calls the service that keeps tickets, sends emails and pays refunds. */
public final class HelpDeskClient {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);
  private static final Duration ON_CALL = Duration.ofSeconds(100);

  private final HttpClient http;
  private final URI base;

  /** The base address ends in a slash. */
  public HelpDeskClient(HttpClient http, URI base) {
    this.http = http;
    this.base = base;
  }

  public URI address() {
    return base;
  }

  /** A client for one of the help desk's workers. */
  public HelpDeskClient at(URI worker) {
    return new HelpDeskClient(http, worker);
  }

  /** Returns when the person on call has dealt with the alert. */
  public void pageOnCall() {
    send(HttpRequest.newBuilder(base.resolve("on-call")).POST(BodyPublishers.noBody()), ON_CALL);
  }

  String get(String path) {
    return send(HttpRequest.newBuilder(base.resolve(path)).GET());
  }

  String post(String path, String body) {
    return send(HttpRequest.newBuilder(base.resolve(path)).POST(BodyPublishers.ofString(body)));
  }

  /** The service answers 412, with the current version, if the record is at another. */
  String put(String path, int version, String body) {
    return send(
        HttpRequest.newBuilder(base.resolve(path))
            .header("If-Match", Integer.toString(version))
            .PUT(BodyPublishers.ofString(body)));
  }

  /** As older code does it. Nothing here retries, but {@code HttpURLConnection} does. */
  String postByUrlConnection(String path, String body) {
    try {
      HttpURLConnection connection =
          (HttpURLConnection) base.resolve(path).toURL().openConnection();
      connection.setReadTimeout((int) TIMEOUT.toMillis());
      connection.setRequestMethod("POST");
      connection.setDoOutput(true);
      try (OutputStream out = connection.getOutputStream()) {
        out.write(body.getBytes(UTF_8));
      }
      try (InputStream in = connection.getInputStream()) {
        return new String(in.readAllBytes(), UTF_8);
      }
    } catch (IOException e) {
      throw new HelpDeskException("The help desk did not answer.", e);
    }
  }

  private String send(HttpRequest.Builder request) {
    return send(request, TIMEOUT);
  }

  private String send(HttpRequest.Builder request, Duration timeout) {
    HttpResponse<String> response;
    try {
      response = http.send(request.timeout(timeout).build(), BodyHandlers.ofString());
    } catch (IOException e) {
      throw new HelpDeskException("The help desk did not answer.", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new HelpDeskException("Interrupted while waiting for the help desk.", e);
    }
    if (response.statusCode() >= 300) {
      throw new StatusException(response.statusCode(), response.body());
    }
    return response.body();
  }
}
