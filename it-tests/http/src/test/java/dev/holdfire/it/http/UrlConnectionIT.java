package dev.holdfire.it.http;

import static dev.holdfire.it.harness.Fork.guarded;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Reply;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.PasswordAuthentication;
import java.net.SocketException;
import java.net.URI;
import java.util.List;
import java.util.Set;
import javax.net.ssl.HttpsURLConnection;

class UrlConnectionIT extends ClientCases {
  static final Client CLIENT = request -> exchange(open(request), request);

  @Override
  Client newClient() {
    return CLIENT;
  }

  /** {@code HttpURLConnection} knows no PATCH. */
  @Override
  List<String> writingMethods() {
    return List.of("POST", "PUT", "DELETE");
  }

  @Override
  Set<Fault> resendsAfter(String method) {
    return Set.of(Fault.LOST, Fault.RESET);
  }

  @ForkedTest(settings = SETTINGS)
  void theToolGetsTheErrorOfAClientThatDoesNotRetry() throws Exception {
    assertThat((Throwable) after(Fault.LOST, () -> Tools.write(() -> send(post()))))
        .isInstanceOf(SocketException.class)
        .hasMessage("Unexpected end of file from server");
    assertThat((Throwable) after(Fault.RESET, () -> Tools.write(() -> send(post()))))
        .isInstanceOf(SocketException.class);
  }

  @ForkedTest(bothWays = true, settings = SETTINGS)
  void aGetThatBecomesAPostByWritingIsAWrite() throws Exception {
    HttpURLConnection connection = open(request("GET"));
    connection.setDoOutput(true);
    connection.connect();
    server().always(Reply.DROP);

    outcomeOf(() -> Tools.write(() -> exchange(connection, post())));

    assertThat(methods()).containsOnly("POST").hasSize(guarded() ? 1 : 2);
  }

  @ForkedTest(settings = SETTINGS)
  void aChallengeIsAnswered() throws Exception {
    server().next(Reply.status(401).header("WWW-Authenticate", "Basic realm=\"shop\""));
    HttpURLConnection connection = open(post());
    connection.setAuthenticator(new Password());

    assertThat(Tools.write(() -> exchange(connection, post()))).isEqualTo(200);
    assertThat(server().count()).isEqualTo(2);
  }

  @ForkedTest(settings = SETTINGS)
  void theResultOfAWriteIsReadAgain() throws Exception {
    server().next(Reply.status(303).header("Location", server().url("/orders/7")), Reply.DROP);

    assertThat(isHeldAfterSwallowing(() -> send(post()))).isFalse();
    assertThat(methods()).containsExactly("POST", "GET", "GET");
  }

  private static HttpURLConnection open(Request request) throws IOException {
    HttpURLConnection connection =
        (HttpURLConnection) URI.create(request.url()).toURL().openConnection();
    if (connection instanceof HttpsURLConnection secure) {
      secure.setSSLSocketFactory(Tls.SOCKETS);
    }
    connection.setRequestMethod(request.method());
    connection.setReadTimeout(request.timeoutMillis());
    connection.setDoOutput(request.body() != null);
    request.headers().forEach(connection::setRequestProperty);
    return connection;
  }

  private static int exchange(HttpURLConnection connection, Request request) throws IOException {
    if (request.body() != null) {
      try (OutputStream out = connection.getOutputStream()) {
        out.write(request.body().getBytes(UTF_8));
      }
    }
    int status = connection.getResponseCode();
    try (InputStream in =
        status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
      if (in != null) {
        in.transferTo(OutputStream.nullOutputStream());
      }
    }
    return status;
  }

  static final class Password extends Authenticator {
    @Override
    protected PasswordAuthentication getPasswordAuthentication() {
      return new PasswordAuthentication("clerk", new char[] {'x'});
    }
  }
}
