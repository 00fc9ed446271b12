package dev.holdfire.it.web;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** What every server must do. Each is started once in a JVM, and hands its body to the desk. */
abstract class ServedCases {
  static final String KEY = "Idempotency-Key";
  static final String LOOPBACK = "127.0.0.1";

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final Map<Class<?>, Integer> PORTS = new ConcurrentHashMap<>();

  /**
   * Returns the port. The server has the path {@code /secured/plain}, for any user and password.
   */
  abstract int start() throws Exception;

  /** The paths on which an error of the write reaches the server. */
  abstract List<String> routes();

  /** The paths on which the application's own threads write and answer. */
  List<String> detachedRoutes() {
    return List.of();
  }

  void aRepeatGetsTheFirstResult() {
    for (List<String> paths : List.of(routes(), detachedRoutes())) {
      for (String path : paths) {
        String title = Fork.unique();
        String first = post(path, title, KEY, title).body();
        String again = post(path, title, KEY, '"' + title + '"').body();

        assertThat(first).as(path).startsWith("ticket");
        assertThat(again.equals(first)).as(path).isEqualTo(Fork.guarded());
        assertThat(Desk.opened(title)).as(path).isEqualTo(Fork.guarded() ? 1 : 2);

        assertThat(post(path, title, KEY, Fork.unique()).body())
            .startsWith("ticket")
            .isNotEqualTo(first);
        post(path, title);
        post(path, title);
        assertThat(Desk.opened(title)).as(path).isEqualTo(Fork.guarded() ? 4 : 5);
      }
    }
  }

  @ForkedTest
  void onlyMethodsThatWriteTakeAKey() {
    for (String method : List.of("PUT", "PATCH", "DELETE", "GET")) {
      String title = Fork.unique();
      send(port(), method, "/plain", title, KEY, title).join();
      send(port(), method, "/plain", title, KEY, title).join();

      assertThat(Desk.opened(title)).as(method).isEqualTo(method.equals("GET") ? 2 : 1);
    }
  }

  @ForkedTest
  void aWriteInDoubtIsAConflictWithAKeyOrWithout() {
    for (String path : routes()) {
      String title = "lost " + Fork.unique();
      var first =
          send(port(), "POST", path, title, KEY, title).exceptionally(hungUp -> null).join();
      assertThat(first == null || first.headers().firstValue("Holdfire-Refusal").isEmpty())
          .isTrue();

      assertProblem(post(path, title, KEY, title), 409, "in_doubt");
      assertProblem(post(path, title), 409, "in_doubt");
      assertProblem(send(port(), "PUT", path, title, "Accept", "text/*").join(), 409, "in_doubt");
      assertThat(Desk.opened(title)).isEqualTo(1);
    }
  }

  @ForkedTest
  void aRepeatOfARunningRequestIsToldToComeBack() {
    String title = "slow " + Fork.unique();
    String path = routes().get(routes().size() - 1);
    var first = send(port(), "POST", path, title, KEY, title);
    Waits.until(() -> Desk.opened(title) == 1);

    var early = post(path, title, KEY, title);
    Desk.gate(title).countDown();

    assertProblem(early, 409, "running");
    assertThat(early.headers().firstValue("Retry-After")).isPresent();
    assertThat(first.join().body()).isEqualTo(post(path, title, KEY, title).body());
    assertThat(Desk.opened(title)).isEqualTo(1);
  }

  @ForkedTest
  void anotherWriteUnderAKeyIsRefusedUnlessItsRequestHadFailed() {
    for (String path : routes()) {
      String key = Fork.unique();
      post(path, key, KEY, key);
      assertProblem(post(path, "other " + key, KEY, key), 422, "key_reuse");
      assertThat(Desk.opened("other " + key)).isZero();

      String failed = "fails " + Fork.unique();
      send(port(), "POST", path, failed, KEY, failed).exceptionally(hungUp -> null).join();
      assertThat(post(path, "next " + failed, KEY, failed).body()).as(path).startsWith("ticket");
    }
  }

  @ForkedTest
  void aBadKeyIsRefusedOnlyByAWrite() throws IOException {
    String title = Fork.unique();
    var tooLong = post("/plain", title, KEY, "k".repeat(256));
    var twice = post("/plain", title, KEY, "a", KEY, "b");

    assertProblem(tooLong, 400, "bad_key");
    assertThat(tooLong.body()).contains("255");
    assertProblem(twice, 400, "bad_key");
    assertThat(twice.body()).contains("different values");
    assertThat(postBytes(title, "a\u00ff\u00feb")).startsWith("HTTP/1.1 400").contains("not text");
    assertThat(Desk.opened(title)).isZero();
    assertThat(post("/plain", "look", KEY, "a", KEY, "b").body()).isEqualTo("nothing to do");
  }

  @ForkedTest
  void oneUsersKeyNeverReachesAnothersResult() {
    String title = Fork.unique();
    String anns = postAs("ann:password", title);

    assertThat(postAs("bob:password", title)).startsWith("ticket").isNotEqualTo(anns);
    assertThat(postAs("ann:renewed", title)).isEqualTo(anns);
    assertThat(Desk.opened(title)).isEqualTo(2);
  }

  @ForkedTest
  void withNoUserAResultGoesOnlyToTheSameCredentials() {
    String title = Fork.unique();
    String first = post("/plain", title, KEY, title, "X-API-Key", "one").body();

    assertProblem(post("/plain", title, KEY, title, "X-API-Key", "two"), 409, "applied");
    assertThat(post("/plain", title, KEY, title, "x-api-key", "one").body()).isEqualTo(first);
    assertThat(Desk.opened(title)).isEqualTo(1);
  }

  void aHeaderNamesTheTenant() {
    for (String path : routes()) {
      String title = "lost " + Fork.unique();
      for (String tenant : List.of("north", "south")) {
        send(port(), "POST", path, title, "X-Tenant", tenant).exceptionally(hungUp -> null).join();
      }

      assertProblem(post(path, title, "x-tenant", "north"), 409, "in_doubt");
      assertThat(Desk.opened(title)).as(path).isEqualTo(2);
    }
  }

  /** The answer to the repeat of a write that is in doubt. */
  static HttpResponse<String> refusalAt(int port, String path) {
    String title = "lost " + Fork.unique();
    send(port, "POST", path, title).exceptionally(hungUp -> null).join();
    return send(port, "POST", path, title).join();
  }

  static void assertProblem(HttpResponse<String> answer, int status, String refusal) {
    assertThat(answer.statusCode()).as("%s: %s", answer.uri(), answer.body()).isEqualTo(status);
    assertThat(answer.headers().firstValue("Content-Type").orElse(""))
        .startsWith("application/problem+json");
    assertThat(answer.headers().firstValue("Holdfire-Refusal")).contains(refusal);
    assertThat(answer.body())
        .matches("\\{.*\"status\":" + status + ",.*\"invocationId\":\"[0-9a-f-]{36}\"}");
  }

  final HttpResponse<String> post(String path, String body, String... headers) {
    return send(port(), "POST", path, body, headers).join();
  }

  final int port() {
    return PORTS.computeIfAbsent(
        getClass(),
        unused -> {
          try {
            return start();
          } catch (Exception e) {
            throw new AssertionError("The server did not start", e);
          }
        });
  }

  private static CompletableFuture<HttpResponse<String>> send(
      int port, String method, String path, String body, String... headers) {
    var request =
        HttpRequest.newBuilder(URI.create("http://" + LOOPBACK + ":" + port + path))
            .timeout(Duration.ofMinutes(1))
            .header("Content-Type", "text/plain")
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    if (headers.length > 0) {
      request.headers(headers);
    }
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  private String postAs(String userAndPassword, String title) {
    String basic = "Basic " + Base64.getEncoder().encodeToString(userAndPassword.getBytes(UTF_8));
    return post("/secured/plain", title, KEY, title, "Authorization", basic).body();
  }

  /** The JDK's client sends no header that is not text. */
  private String postBytes(String body, String key) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port())) {
      String request =
          "POST /plain HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n%s: %s\r\nContent-Length: %d\r\n\r\n%s"
              .formatted(KEY, key, body.length(), body);
      socket.getOutputStream().write(request.getBytes(ISO_8859_1));
      return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
    }
  }
}
