package dev.holdfire.it.services;

import static dev.holdfire.it.services.Tools.failedWrite;
import static dev.holdfire.it.services.Tools.ignoringErrors;
import static dev.holdfire.it.services.Tools.isInDoubtAfterSwallowing;
import static dev.holdfire.it.services.Tools.onceInsteadOf;
import static dev.holdfire.it.services.Tools.retryingThrice;
import static dev.holdfire.it.services.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.openai.client.OpenAIClient;
import com.openai.client.okhttp.OpenAIOkHttpClient;
import com.openai.core.Timeout;
import com.openai.models.batches.BatchCreateParams;
import com.openai.models.chat.completions.ChatCompletionCreateParams;
import com.openai.models.embeddings.EmbeddingCreateParams;
import com.openai.models.files.FileCreateParams;
import com.openai.models.files.FileDeleteParams;
import com.openai.models.files.FilePurpose;
import com.openai.models.moderations.ModerationCreateParams;
import com.openai.models.responses.ResponseCreateParams;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.ScriptedServer;
import dev.holdfire.it.harness.Waits;
import java.io.IOException;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;

/** openai-java together with the OkHttp beneath it, which has retries of its own. */
class OpenAiIT implements AutoCloseable {
  private static final Reply OK = Reply.OK.header("Content-Type", "application/json").body("{}");
  private static final BatchCreateParams BATCH =
      BatchCreateParams.builder()
          .inputFileId("file")
          .endpoint(BatchCreateParams.Endpoint.V1_EMBEDDINGS)
          .completionWindow(BatchCreateParams.CompletionWindow._24H)
          .build();
  private static final ChatCompletionCreateParams CHAT =
      ChatCompletionCreateParams.builder().model("model").addUserMessage("hi").build();

  /** OkHttp sends it again at once, and so does the client above it. */
  private static final Reply TRY_AT_ONCE = status(503).header("Retry-After", "0");

  private final ScriptedServer server = new ScriptedServer();

  @Override
  public void close() {
    server.close();
  }

  @ForkedTest(bothWays = true)
  void aWriteGoesOutOnceWhateverBecomesOfItsAnswer() {
    List<Reply> faults = List.of(Reply.DROP, Reply.RESET, status(408), status(500));
    for (Callable<?> create : creating(client().build())) {
      for (Reply fault : faults) {
        server.next(OK, fault);
        server.always(OK);
        // So that the write meets a pooled connection, on which OkHttp retries too.
        Tools.call(create);
        Throwable error = catchThrowable(() -> write(create));

        assertThat(takeCount() - 1).as("%s", fault).isEqualTo(onceInsteadOf(2));
        assertThat(error != null).as("%s", fault).isEqualTo(Fork.guarded());
      }
    }
  }

  @ForkedTest
  void aWriteThatWasTurnedAwayKeepsItsRetries() {
    for (Callable<?> create : creating(client().build())) {
      server.next(status(409), status(400).header("X-Should-Retry", "true"), status(404));
      assertThat(Tools.isHeldAfterFailing(create)).isFalse();
      assertThat(takeCount()).isEqualTo(3);
    }
    for (Callable<?> keyed : creating(client().putHeader("Idempotency-Key", "k").build())) {
      server.always(status(409));
      assertThat(Tools.isHeldAfterFailing(keyed)).isTrue();
    }
  }

  @ForkedTest(bothWays = true)
  @Tag("slow")
  void aTimedOutWriteIsNotRepeated() {
    // A read's timeout begins once the request is written. That of the call may end before.
    Timeout impatient = Timeout.builder().read(Duration.ofMillis(300)).build();
    for (Callable<?> create : creating(client().timeout(impatient).maxRetries(1).build())) {
      server.always(Reply.SILENCE);
      failedWrite(create);
      Waits.until(() -> server.count() >= onceInsteadOf(2));

      assertThat(takeCount()).isEqualTo(onceInsteadOf(2));
    }
  }

  @ForkedTest(bothWays = true)
  void neitherLayerRepeatsAWrite() {
    OpenAIClient client = client().build();
    assertEachIsSent(onceInsteadOf(6), creating(client));
    assertEachIsSent(
        onceInsteadOf(6),
        List.of(() -> client.files().delete(FileDeleteParams.builder().fileId("file").build())));

    FileCreateParams file =
        FileCreateParams.builder().file(new byte[] {1}).purpose(FilePurpose.BATCH).build();
    server.next(TRY_AT_ONCE);
    server.always(OK);
    ignoringErrors(() -> write(() -> client.files().create(file)));
    // Version 2 cannot send an upload again.
    boolean resendsUploads =
        !OpenAIClient.class.getPackage().getImplementationVersion().startsWith("2.");
    assertThat(takeCount()).isEqualTo(resendsUploads ? onceInsteadOf(2) : 1);
  }

  @ForkedTest
  void inferenceAndReadsKeepTheRetriesOfBothLayers() {
    OpenAIClient client = client().build();
    assertEachIsSent(
        6,
        List.of(
            () -> client.chat().completions().create(CHAT),
            () -> client.async().chat().completions().create(CHAT).get(),
            () -> {
              try (var chunks = client.chat().completions().createStreaming(CHAT)) {
                return chunks.stream().count();
              }
            },
            () ->
                client
                    .responses()
                    .create(ResponseCreateParams.builder().model("m").input("hi").build()),
            () ->
                client
                    .embeddings()
                    .create(EmbeddingCreateParams.builder().model("m").input("hi").build()),
            () -> client.moderations().create(ModerationCreateParams.builder().input("hi").build()),
            () -> client.models().list(),
            () -> Tools.readOnly(() -> client.batches().create(BATCH))));

    server.always(TRY_AT_ONCE);
    assertThat(isInDoubtAfterSwallowing(() -> client.chat().completions().create(CHAT))).isFalse();
  }

  @ForkedTest
  void aWriteInTheNextStageOfAnInferenceIsAWrite() {
    var client = client().build().async();
    server.next(OK);
    server.always(TRY_AT_ONCE);
    failedWrite(
        () ->
            client
                .chat()
                .completions()
                .create(CHAT)
                .thenCompose(answer -> client.batches().create(BATCH))
                .get());

    assertThat(takeCount()).isEqualTo(2);
  }

  @ForkedTest
  void throttlingKeepsItsRetriesUntilAnAnswerIsInDoubt() {
    for (Callable<?> create : creating(client().build())) {
      server.next(status(429), status(429), OK);
      write(create);
      assertThat(takeCount()).isEqualTo(3);

      server.next(status(429));
      server.always(TRY_AT_ONCE);
      failedWrite(create);
      assertThat(takeCount()).isEqualTo(2);
    }
  }

  @ForkedTest
  void aRequestOutlivingItsToolStaysGuarded() {
    var client = client().build().async();
    CountDownLatch toolHasReturned = new CountDownLatch(1);
    server.next(Reply.after(toolHasReturned, status(429)));
    server.always(TRY_AT_ONCE);
    var pending = write(() -> List.of(client.batches().create(BATCH))).get(0);
    toolHasReturned.countDown();

    assertThat(catchThrowable(pending::get)).isNotNull();
    assertThat(takeCount()).isEqualTo(2);
  }

  @ForkedTest
  @Tag("slow")
  void aFailureToConnectKeepsItsRetries() throws IOException {
    AtomicInteger attempts = new AtomicInteger();
    ProxySelector usual = ProxySelector.getDefault();
    ProxySelector.setDefault(
        new ProxySelector() {
          @Override
          public List<Proxy> select(URI uri) {
            attempts.incrementAndGet();
            return List.of(Proxy.NO_PROXY);
          }

          @Override
          public void connectFailed(URI uri, SocketAddress address, IOException error) {}
        });
    try (ClosedPort closed = new ClosedPort()) {
      String url = "http://127.0.0.1:" + closed.port();
      for (Callable<?> create : creating(client().baseUrl(url).maxRetries(1).build())) {
        ignoringErrors(create);
        int outsideATool = attempts.getAndSet(0);
        assertThat(isInDoubtAfterSwallowing(create)).isFalse();
        assertThat(attempts.getAndSet(0)).isEqualTo(outsideATool).isGreaterThan(1);
      }
    } finally {
      ProxySelector.setDefault(usual);
    }
  }

  @ForkedTest
  void aWriteAfterAnIdleCloseSucceedsOnce() {
    for (Callable<?> create : creating(client().build())) {
      server.always(OK);
      Tools.call(create);
      server.closeIdleConnections();
      write(create);

      assertThat(takeCount()).isEqualTo(2);
    }
  }

  @ForkedTest
  void otherCallersAndWritesWithAKeyKeepTheirRetries() {
    OpenAIClient client = client().build();
    for (Callable<?> create : creating(client)) {
      server.always(TRY_AT_ONCE);
      failedWrite(create);
      ignoringErrors(create);
      assertThat(takeCount()).isEqualTo(1 + 6);

      server.always(TRY_AT_ONCE);
      String key = Fork.unique();
      ignoringErrors(() -> Tools.idempotent(key, create));
      ignoringErrors(() -> Tools.idempotent(key, create));
      assertThat(server.requests().stream().map(r -> r.header("Idempotency-Key")).distinct())
          .singleElement()
          .matches(derived -> derived.matches("[0-9a-f]{64}"));
      assertThat(takeCount()).isEqualTo(12);
    }
    assertEachIsSent(6, creating(client().putHeader("Idempotency-Key", "mine").build()));
  }

  @ForkedTest(settings = Tools.READ_ONLY_URLS)
  @Tag("slow")
  void aListedUrlIsARead() {
    assertEachIsSent(6, creating(client().baseUrl(server.url("/listed")).build()));
  }

  @ForkedTest
  void theErrorIsThatOfAClientWhichDoesNotRetryAndASwallowedOneIsInDoubt() {
    List<Callable<?>> notRetrying = creating(client().maxRetries(0).build());
    List<Callable<?>> retrying = creating(client().build());
    for (int form = 0; form < retrying.size(); form++) {
      Callable<?> once = notRetrying.get(form);
      server.always(status(500));
      assertThat(failedWrite(retrying.get(form)))
          .hasToString(catchThrowable(() -> Tools.call(once)).toString());

      server.next(Reply.DROP, Reply.CUT_BODY, status(400));
      assertThat(isInDoubtAfterSwallowing(once)).as("lost").isTrue();
      assertThat(isInDoubtAfterSwallowing(once)).as("cut off").isTrue();
      assertThat(isInDoubtAfterSwallowing(once)).as("rejected").isFalse();
    }
  }

  @ForkedTest(bothWays = true)
  void aRetryInTheBodyGoesOnAroundInferenceAndStopsAroundAWrite() {
    OpenAIClient client = client().build();
    server.always(status(500));
    failedWrite(() -> retryingThrice(() -> client.chat().completions().create(CHAT)));
    assertThat(takeCount()).isEqualTo(9);

    server.always(status(500));
    failedWrite(() -> retryingThrice(() -> client.batches().create(BATCH)));
    assertThat(takeCount()).isEqualTo(onceInsteadOf(9));
  }

  static OpenAIOkHttpClient.Builder client(ScriptedServer server) {
    return OpenAIOkHttpClient.builder().apiKey("test").baseUrl(server.url("/v1"));
  }

  /** Blocking, then asynchronous. */
  static List<Callable<?>> creating(OpenAIClient client) {
    return List.of(
        () -> client.batches().create(BATCH), () -> client.async().batches().create(BATCH).get());
  }

  /** The header spares the tests the client's back-off. */
  static Reply.Answer status(int status) {
    return Reply.status(status).header("Retry-After-Ms", "1").body("{}");
  }

  private OpenAIOkHttpClient.Builder client() {
    return client(server);
  }

  private void assertEachIsSent(int times, List<Callable<?>> requests) {
    for (Callable<?> request : requests) {
      server.always(TRY_AT_ONCE);
      Throwable error = failedWrite(request);

      String what = error + ": " + server.requests();
      assertThat(takeCount()).as(what).isEqualTo(times);
    }
  }

  private int takeCount() {
    int count = server.count();
    server.clear();
    return count;
  }
}
