package dev.holdfire.it.http;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Reply;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.BufferedSink;
import okio.Okio;
import org.eclipse.jetty.client.InputStreamRequestContent;
import reactor.core.publisher.Flux;
import reactor.netty.ByteBufFlux;

/** Writes whose bodies are streamed, large, or good for one reading, in a loop written by hand. */
class BodiesIT extends HttpCase {
  private static final String LARGE = "x".repeat(1_200_000);

  private final HttpClient jdk =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final OkHttpClient okHttp = new OkHttpClient();
  private org.eclipse.jetty.client.HttpClient jetty;

  private interface Upload {
    int send(byte[] body) throws Exception;
  }

  /** Each reads a stream that it gets only once. */
  private Map<String, Upload> streamingUploads() {
    Map<String, Upload> uploads = new LinkedHashMap<>();
    uploads.put("connection, fixed", body -> overConnection(body, false, true));
    uploads.put("connection, chunked", body -> overConnection(body, true, true));
    uploads.put("connection, left open", body -> overConnection(body, true, false));
    uploads.put("jdk", body -> overJdk(once(new ByteArrayInputStream(body))));
    uploads.put(
        "jdk, fixed",
        body ->
            overJdk(
                BodyPublishers.fromPublisher(once(new ByteArrayInputStream(body)), body.length)));
    uploads.put("okhttp", body -> overOkHttp(new Streamed(body, body.length, false)));
    uploads.put("jetty", this::overJetty);
    uploads.put("netty", this::overNetty);
    return uploads;
  }

  @ForkedTest(bothWays = true, settings = SETTINGS)
  void aStreamedBodyIsComparedAndArrivesWhole() throws Exception {
    Map<String, Upload> uploads = streamingUploads();
    uploads.put("okhttp, chunked", body -> overOkHttp(new Streamed(body, -1, false)));
    for (String name : uploads.keySet()) {
      for (String lost : List.of("order=7", LARGE)) {
        server().clear();
        server().next(Reply.status(500));
        List<String> sent = List.of(lost, lost, lost.substring(1) + "8", lost + LARGE);

        Tools.write(() -> sent.stream().map(body -> upload(uploads.get(name), body)).toList());

        assertThat(hashes(bodies()))
            .as("%s, %s bytes", name, lost.length())
            .isEqualTo(hashes(sent.subList(guarded() ? 1 : 0, 4)));
      }
    }
  }

  @ForkedTest(settings = SETTINGS)
  void aStreamedRepeatFailsAsTheFirstDid() throws Exception {
    for (Map.Entry<String, Upload> upload : streamingUploads().entrySet()) {
      Callable<List<Object>> loop =
          () -> loopByHand(() -> upload.getValue().send(bytes("order=7")));
      server().next(Reply.status(502));
      List<Object> answers = Tools.write(loop);
      if (!upload.getKey().equals("jetty")) {
        assertThat(answers).as(upload.getKey()).containsExactly(502, 502, 502);
      }

      server().next(Reply.DROP);
      List<Object> errors = Tools.write(loop);
      assertThat(errors).as(upload.getKey()).hasSize(3).doesNotHaveDuplicates();
      assertThat(errors).as(upload.getKey()).hasOnlyElementsOfType(errors.get(0).getClass());
    }
  }

  @ForkedTest(settings = SETTINGS)
  void aStreamedRetryInAnIdempotentWriteKeepsItsKey() throws Exception {
    for (Map.Entry<String, Upload> upload : streamingUploads().entrySet()) {
      server().clear();
      server().next(Reply.status(500));
      Callable<Integer> send = () -> upload.getValue().send(bytes("order=7"));

      assertThat(Tools.idempotent(unique(), () -> loopByHand(send))).endsWith(200);

      assertThat(bodies()).as(upload.getKey()).containsExactly("order=7", "order=7");
      assertThat(keys()).as(upload.getKey()).doesNotContainNull().containsOnly(keys().get(0));
    }
  }

  @ForkedTest(settings = SETTINGS)
  void aFileIsComparedByWhatItHeldWhenItWasSent() throws Exception {
    Path file = Files.createTempFile("order", ".txt");
    closing(() -> Files.delete(file));
    List<Callable<Integer>> uploads =
        List.of(
            () -> overJdk(BodyPublishers.ofFile(file)),
            () -> overOkHttp(RequestBody.create(file.toFile(), null)));
    for (Callable<Integer> upload : uploads) {
      Files.writeString(file, LARGE + "7");
      server().clear();
      server().next(Reply.DROP);

      Tools.write(
          () -> {
            loopByHand(upload);
            Files.writeString(file, LARGE + "8");
            return upload.call();
          });

      assertThat(hashes(bodies())).isEqualTo(hashes(List.of(LARGE + "7", LARGE + "8")));
    }
  }

  @ForkedTest(settings = SETTINGS)
  void aOneShotBodyGoesOutAndTheLogSaysSo() throws Exception {
    server().next(Reply.DROP);

    Tools.write(() -> loopByHand(() -> overOkHttp(new Streamed(bytes("order=7"), 7, true))));

    assertThat(bodies()).containsExactly("order=7", "order=7");
    assertThat(Fork.log()).contains("Duplicate write sent inside ").doesNotContain("Retry stopped");
  }

  @ForkedTest(bothWays = true, settings = SETTINGS)
  void aWriteThatTheToolHasStoppedWaitingForIsNotSentAgain() throws Exception {
    server().next(Reply.SILENCE);
    HttpRequest request = JdkClientIT.of(post());

    Tools.write(
        () -> {
          var first = onceRead(() -> jdk.sendAsync(request, BodyHandlers.discarding()));
          outcomeOf(() -> first.get(1, TimeUnit.MILLISECONDS));
          return outcomeOf(() -> jdk.send(request, BodyHandlers.discarding()));
        });

    assertThat(server().count()).isEqualTo(guarded() ? 1 : 2);
  }

  @ForkedTest(settings = SETTINGS)
  void identicalWritesThatAreUnderWayTogetherBothGoOut() throws Exception {
    server().next(Reply.SILENCE);
    HttpRequest request = JdkClientIT.of(post());

    Tools.write(
        () -> {
          var unused = onceRead(() -> jdk.sendAsync(request, BodyHandlers.discarding()));
          return jdk.send(request, BodyHandlers.discarding());
        });

    assertThat(server().count()).isEqualTo(2);
  }

  @ForkedTest(settings = OBSERVING)
  void observeModeSaysThatTheDuplicateWentOut() throws Exception {
    server().next(Reply.status(500));

    Tools.write(() -> loopByHand(() -> overConnection(bytes("order=7"), false, true)));

    assertThat(bodies()).containsExactly("order=7", "order=7");
    assertThat(Fork.log())
        .contains("Duplicate write sent inside ", "observe mode")
        .doesNotContain("Retry stopped");
  }

  private int overConnection(byte[] body, boolean isChunked, boolean closes) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) orders().toURL().openConnection();
    connection.setDoOutput(true);
    if (isChunked) {
      connection.setChunkedStreamingMode(0);
    } else {
      connection.setFixedLengthStreamingMode(body.length);
    }
    OutputStream out = connection.getOutputStream();
    out.write(body[0]);
    out.flush();
    new ByteArrayInputStream(body, 1, body.length).transferTo(out);
    if (closes) {
      out.close();
    }
    return connection.getResponseCode();
  }

  private int overJdk(BodyPublisher body) throws Exception {
    HttpRequest request = HttpRequest.newBuilder(orders()).POST(body).build();
    return jdk.send(request, BodyHandlers.ofString()).statusCode();
  }

  private int overOkHttp(RequestBody body) throws IOException {
    var request = new okhttp3.Request.Builder().url(orders().toString()).post(body).build();
    try (Response response = okHttp.newCall(request).execute()) {
      return response.code();
    }
  }

  private int overNetty(byte[] body) {
    Flux<byte[]> pieces =
        Flux.just(Arrays.copyOf(body, 1), Arrays.copyOfRange(body, 1, body.length));
    return reactor.netty.http.client.HttpClient.create()
        .post()
        .uri(orders())
        .send(ByteBufFlux.fromInbound(pieces))
        .response()
        .block()
        .status()
        .code();
  }

  private int overJetty(byte[] body) throws Exception {
    if (jetty == null) {
      jetty = JettyIT.started(this);
    }
    var content = new InputStreamRequestContent(new ByteArrayInputStream(body));
    return jetty.POST(orders()).body(content).send().getStatus();
  }

  private URI orders() {
    return URI.create(server().url("/orders"));
  }

  private static Object upload(Upload upload, String body) {
    return outcomeOf(() -> upload.send(bytes(body)));
  }

  private static BodyPublisher once(InputStream stream) {
    return BodyPublishers.ofInputStream(() -> stream);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  /** A failure must not print megabytes. */
  private static List<String> hashes(List<String> bodies) {
    return bodies.stream().map(body -> body.length() + ":" + body.hashCode()).toList();
  }

  private static final class Streamed extends RequestBody {
    private final InputStream stream;
    private final long length;
    private final boolean saysSo;

    Streamed(byte[] bytes, long length, boolean saysSo) {
      this.stream = new ByteArrayInputStream(bytes);
      this.length = length;
      this.saysSo = saysSo;
    }

    @Override
    public MediaType contentType() {
      return null;
    }

    @Override
    public long contentLength() {
      return length;
    }

    @Override
    public boolean isOneShot() {
      return saysSo;
    }

    @Override
    public void writeTo(BufferedSink sink) throws IOException {
      sink.writeAll(Okio.source(stream));
    }
  }
}
