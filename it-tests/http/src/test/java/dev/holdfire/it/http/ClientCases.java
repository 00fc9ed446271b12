package dev.holdfire.it.http;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Invocation;
import dev.holdfire.it.harness.Collector;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Received;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.Script;
import dev.holdfire.it.harness.Waits;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;

/** What holds for every client, whether or not it sends anything again by itself. */
abstract class ClientCases extends HttpCase {
  private static final List<Fault> QUICK_FAULTS =
      List.of(Fault.LOST, Fault.RESET, Fault.STATUS_408, Fault.STATUS_503);
  private static final Reply THROTTLED = Reply.status(429).header("Retry-After", "0");

  private Client client;

  abstract Client newClient() throws Exception;

  /** The faults after which it sends this request again, when it is left alone. */
  abstract Set<Fault> resendsAfter(String method);

  /** Whether it can follow a redirect of a request with a body. */
  boolean followsRedirects() {
    return true;
  }

  List<String> writingMethods() {
    return List.of("POST", "PUT", "PATCH", "DELETE");
  }

  /** Whether a thread of its own finds out, soon but not at once, that a connection was closed. */
  boolean watchesIdleConnections() {
    return false;
  }

  /** For a client that closes a connection first, and takes it out of its pool afterwards. */
  void awaitEviction() throws Exception {}

  /** False if it declares that the body can be read only once. */
  boolean hasRepeatableBodies() {
    return true;
  }

  /** Whether a repeat that is not sent gets the first one's error status, and not an error. */
  boolean repeatsStatus() {
    return true;
  }

  final int send(Request request) throws Exception {
    if (client == null) {
      client = closing(newClient());
    }
    return client.send(request);
  }

  @ForkedTest(bothWays = true, settings = SETTINGS)
  void aWriteGoesOutOnce() throws Exception {
    for (String method : writingMethods()) {
      for (Fault fault : QUICK_FAULTS) {
        boolean repeats = !guarded() && resendsAfter(method).contains(fault);
        Object outcome = after(fault, () -> Tools.write(() -> send(request(method))));

        assertThat(server().count())
            .as("%s, %s: %s", method, fault, outcome)
            .isEqualTo(repeats ? 2 : 1);
        if (repeats) {
          assertThat(outcome).isEqualTo(200);
        } else if (fault.reply instanceof Reply.Answer answer) {
          assertThat(outcome).isEqualTo(answer.status());
        } else {
          assertThat(outcome).isInstanceOf(Exception.class).asString().doesNotContain("Holdfire");
        }
      }
    }
    assertThat(Fork.log()).doesNotContain("not protected");
  }

  @ForkedTest(bothWays = true, settings = SETTINGS)
  void aWriteThatTimesOutGoesOutOnceAndIsHeld() throws Exception {
    // Some timeouts run from the call, and a first write spends long in loading classes.
    Tools.write(() -> send(post()));
    warmUp();
    server().next(Fault.TIMEOUT.reply);

    boolean isHeld = isHeldAfterSwallowing(() -> send(post().impatient()));

    int expected = !guarded() && resendsAfter("POST").contains(Fault.TIMEOUT) ? 2 : 1;
    Waits.until(() -> server().count() >= expected);
    assertThat(isHeld).isEqualTo(guarded());
    if (expected == 1) {
      assertThat(server().count()).isEqualTo(1);
    }
  }

  @ForkedTest(settings = SETTINGS)
  void whatIsSafeKeepsItsRetries() throws Exception {
    Request search = Request.of("POST", server().url("/search/orders?page=2"));
    assertKeepsRetries("GET", () -> Tools.write(() -> send(request("GET"))));
    assertKeepsRetries("HEAD", () -> Tools.write(() -> send(request("HEAD"))));
    assertKeepsRetries("OPTIONS", () -> Tools.write(() -> send(request("OPTIONS"))));
    assertKeepsRetries("POST", () -> Tools.write(() -> send(search)));
    assertKeepsRetries("POST", () -> Tools.write(() -> send(post().header(Request.KEY, "own"))));
    assertKeepsRetries("POST", () -> Tools.write(() -> Tools.read(unique(), () -> send(post()))));
    assertKeepsRetries("POST", () -> send(post()));
  }

  @ForkedTest(settings = SETTINGS)
  void anotherCallerKeepsItsRetriesWhileAWriteIsUnderWay() throws Exception {
    CountDownLatch answer = new CountDownLatch(1);
    server().next(Reply.after(answer, Reply.OK));
    // The client, and so any thread of its own, is first used inside the tool.
    FutureTask<Integer> write = new FutureTask<>(() -> Tools.write(() -> send(post())));
    new Thread(write).start();
    Waits.until(() -> server().count() == 1 || write.isDone());

    for (Fault fault : List.of(Fault.STATUS_503, Fault.STATUS_408)) {
      after(fault, () -> send(post()));
      assertThat(server().count()).isEqualTo(resendsAfter("POST").contains(fault) ? 2 : 1);
    }
    answer.countDown();

    assertThat(write.get()).isEqualTo(200);
    assertKeepsRetries("POST", () -> send(post()));
  }

  @ForkedTest(settings = SETTINGS)
  void redirectsAreFollowed() throws Exception {
    server().next(Reply.status(307).header("Location", server().url("/moved")));
    boolean isHeld = isHeldAfterSwallowing(() -> send(post()));

    assertThat(server().requests().stream().anyMatch(sent -> sent.target().equals("/moved")))
        .isEqualTo(followsRedirects());
    assertThat(isHeld).isFalse();
  }

  @ForkedTest(settings = SETTINGS)
  void aWriteAnsweredByARedirectIsNotRepeatedWhenItsResultIsLost() throws Exception {
    Reply seeOther = Reply.status(303).header("Location", server().url("/orders/7"));
    server().always(request -> request.method().equals("POST") ? seeOther : Reply.DROP);

    outcomeOf(() -> Tools.write(() -> InnerRetry.of(() -> send(post()))));

    assertThat(methods()).containsOnlyOnce("POST");
    if (followsRedirects()) {
      assertThat(methods()).contains("GET");
    }
  }

  @ForkedTest(settings = SETTINGS)
  void aConnectionClosedWhileIdleStillGivesOneWrite() throws Exception {
    for (String method : List.of("POST", "PUT", "DELETE")) {
      warmUp();
      if (watchesIdleConnections()) {
        server().closeIdleConnectionsAndAwaitClients();
        awaitEviction();
      } else {
        server().closeIdleConnections();
      }

      assertThat(Tools.write(() -> send(request(method)))).as(method).isEqualTo(200);
      assertThat(server().count()).isEqualTo(1);
    }
  }

  @ForkedTest(bothWays = true, settings = SETTINGS)
  void aSwallowedLossIsHeld() throws Exception {
    for (Reply loss : List.of(Reply.DROP, Reply.RESET, Reply.CUT_BODY, Reply.status(500))) {
      server().always(loss);
      assertThat(isHeldAfterSwallowing(() -> send(post()))).as("%s", loss).isEqualTo(guarded());
    }
  }

  @ForkedTest(settings = SETTINGS)
  void aSwallowedFailureThatLeavesNoDoubtIsNotHeld() throws Exception {
    for (Reply clear : List.of(Reply.OK, Reply.status(404), Reply.status(422), THROTTLED)) {
      server().always(clear);
      assertThat(isHeldAfterSwallowing(() -> send(post()))).as("%s", clear).isFalse();
    }
    server().always(Reply.DROP);
    assertThat(isHeldAfterSwallowing(() -> send(request("GET")))).isFalse();
    Request unheard = unheard();
    assertThat(isHeldAfterSwallowing(() -> send(unheard))).isFalse();
  }

  @ForkedTest(settings = SETTINGS)
  void aWriteThatWasTurnedAwayIsNotHeld() throws Exception {
    // The client is built, and makes its first connection, inside the tool.
    for (int status : List.of(400, 401, 404, 409, 422, 429)) {
      server().always(Reply.status(status).header("Retry-After", "0"));
      assertThat(isHeldAfterFailing(() -> send(post()))).as("%s", status).isFalse();
    }
    Request unheard = unheard();
    assertThat(isHeldAfterFailing(() -> send(unheard))).as("refused").isFalse();
    server().always(Reply.DROP);
    assertThat(isHeldAfterFailing(() -> send(request("GET")))).as("a lost read").isFalse();
    server().always(Reply.OK);
    assertThat(isHeldAfterFailing(() -> send(token("/oauth2/token")) + send(unheard)))
        .as("refused after fetching a token")
        .isFalse();
  }

  @ForkedTest(settings = SETTINGS)
  void aRefusalThatProvesNothingIsHeld() throws Exception {
    Request keyed = post().header(Request.KEY, "own");
    Request unheard = unheard();
    server().always(Reply.status(409));
    assertThat(isHeldAfterFailing(() -> send(keyed))).as("409 to a key").isTrue();
    server().always(Reply.status(408));
    assertThat(isHeldAfterFailing(() -> send(post()))).as("408").isTrue();

    server().always(Reply.status(404));
    server().next(Reply.status(303).header("Location", server().url("/orders/7")));
    assertThat(isHeldAfterFailing(() -> send(post()))).as("404 after 303").isTrue();

    for (Request earlier : List.of(post(), keyed, token("/v1/tokens"))) {
      for (Reply reply : List.of(Reply.OK, Reply.DROP)) {
        server().clear();
        server().next(reply);
        server().always(Reply.status(422));
        assertThat(isHeldAfterFailing(() -> outcomeOf(() -> send(earlier)) + " " + send(unheard)))
            .as("refused after %s to %s", reply, earlier)
            .isTrue();
      }
    }
  }

  @ForkedTest(bothWays = true, settings = SETTINGS)
  void aRetryLibraryInTheBodyDoesNotRepeatAWrite() {
    for (Reply bad : List.of(Reply.DROP, Reply.CUT_BODY, Reply.status(500))) {
      server().clear();
      server().always(bad);

      outcomeOf(() -> Tools.write(() -> InnerRetry.of(() -> send(post()))));

      if (guarded()) {
        assertThat(server().count()).as("%s", bad).isEqualTo(1);
      } else {
        assertThat(server().count()).as("%s", bad).isGreaterThanOrEqualTo(3);
      }
    }
  }

  @ForkedTest(bothWays = true, settings = SETTINGS)
  void aLoopByHandSendsAWriteInDoubtOnce() throws Exception {
    for (Request write : List.of(post(), request("DELETE"))) {
      for (Reply bad : List.of(Reply.DROP, Reply.status(500))) {
        server().clear();
        server().always(bad);

        List<Object> outcomes = Tools.write(() -> loopByHand(() -> send(write)));

        if (!guarded() || (write.body() != null && !hasRepeatableBodies())) {
          assertThat(server().count()).as("%s, %s", write, bad).isGreaterThanOrEqualTo(3);
          continue;
        }
        assertThat(server().count()).as("%s, %s: %s", write, bad, outcomes).isEqualTo(1);
        if (bad == Reply.DROP) {
          assertThat(outcomes).hasOnlyElementsOfType(Exception.class);
          assertThat(outcomes.toString()).doesNotContain("Holdfire");
        } else if (repeatsStatus()) {
          assertThat(outcomes).containsExactly(500, 500, 500);
        } else {
          assertThat((Throwable) outcomes.get(2)).hasStackTraceContaining("after status 500");
        }
      }
    }
    assertThat(Fork.log()).doesNotContain("not protected");
  }

  @ForkedTest(settings = SETTINGS)
  void whatIsNoRepeatGoesOutAfterALoss() throws Exception {
    Request other = post().body("order=8");
    List<Request> writes =
        List.of(
            other,
            other,
            post().body("order=77"),
            request("PUT"),
            Request.of("POST", server().url("/orders?copy")));
    server().next(Reply.CUT_BODY);

    Tools.write(
        () -> {
          assertThat(outcomeOf(() -> send(post()))).isInstanceOf(Exception.class);
          for (Request write : writes) {
            assertThat(send(write)).isEqualTo(200);
          }
          return null;
        });
    Tools.write(() -> send(post()));

    assertThat(bodies())
        .containsExactly(
            "order=7", "order=8", "order=8", "order=77", "order=7", "order=7", "order=7");
  }

  @ForkedTest(settings = SETTINGS)
  void aLoopByHandGoesOnWhereThatIsSafe() throws Exception {
    Request search = Request.of("POST", server().url("/search"));
    for (Request safe : List.of(request("GET"), search, post().header(Request.KEY, "own"))) {
      server().next(Reply.status(500));
      assertThat(Tools.write(() -> loopByHand(() -> send(safe)))).containsExactly(500, 200);
    }
    server().next(Reply.status(409));
    assertThat(Tools.write(() -> loopByHand(() -> send(post())))).containsExactly(409, 200);
  }

  @ForkedTest(settings = SETTINGS)
  void twoKeysForOneWriteInDoubtNeverBothGoOut() throws Exception {
    Callable<?> loop = () -> loopByHand(() -> send(post().header(Request.KEY, unique())));
    server().always(Reply.status(500));

    Tools.write(loop);
    Tools.idempotent(unique(), loop);

    assertThat(server().count()).isEqualTo(hasRepeatableBodies() ? 2 : 6);
  }

  @ForkedTest(settings = SETTINGS)
  void aLoopByHandInAnIdempotentWriteKeepsItsKey() throws Exception {
    String key = unique();
    Callable<?> twoWrites =
        () -> {
          loopByHand(() -> send(post()));
          throw new IllegalStateException("Failed after " + send(post().body("order=8")));
        };
    server().next(Reply.status(500), Reply.status(409));
    outcomeOf(() -> Tools.idempotent(key, twoWrites));
    List<String> withRetries = keys();
    server().clear();

    outcomeOf(() -> Tools.idempotent(key, twoWrites));

    assertThat(keys()).hasSize(2).doesNotHaveDuplicates();
    String first = keys().get(0);
    if (hasRepeatableBodies()) {
      assertThat(withRetries).containsExactly(first, first, first, keys().get(1));
    }
  }

  @ForkedTest(settings = SETTINGS)
  void aRetryLibraryInTheBodyGoesOnWhereThatIsSafe() throws Exception {
    assertThat(attemptsAgainst(THROTTLED, post())).isEqualTo(3);
    assertThat(attemptsAgainst(Reply.status(409), post())).isEqualTo(3);
    assertThat(attemptsAgainst(Reply.status(503), token("/oauth2/token"))).isEqualTo(3);
    assertThat(attemptsAgainst(Reply.OK, unheard())).isEqualTo(3);
    assertThat(attemptsAgainst(Reply.DROP, request("GET"))).isEqualTo(3);
    assertThat(attemptsAgainst(Reply.CUT_BODY, request("GET"))).isEqualTo(3);
    assertThat(attemptsAgainst(Reply.status(500), request("GET"))).isEqualTo(3);
    assertThat(attemptsAgainst(Reply.DROP, post().header(Request.KEY, "own"))).isEqualTo(3);
  }

  @ForkedTest(settings = SETTINGS)
  void anIdempotentWriteHasOneKeyOnEveryAttemptAndResend() throws Exception {
    String key = "naïve\r\nkey 鍵 " + unique().repeat(300);
    Callable<Integer> twoWrites = () -> send(post()) + InnerRetry.of(() -> send(post()));
    warmUp();
    server().next(Reply.OK);
    server().always(Reply.DROP);
    assertThat(outcomeOf(() -> Tools.idempotent(key, twoWrites))).isInstanceOf(Exception.class);
    List<String> first = keys();
    server().clear();

    assertThat(Tools.idempotent(key, twoWrites)).isEqualTo(400);

    assertThat(keys()).hasSize(2).doesNotHaveDuplicates().allMatch(k -> k.matches("[0-9a-f]{64}"));
    assertThat(first.get(0)).isEqualTo(keys().get(0));
    assertThat(first.subList(1, first.size()))
        .hasSizeGreaterThanOrEqualTo(3)
        .containsOnly(keys().get(1));
  }

  @ForkedTest(settings = SETTINGS)
  void noKeyIsAddedWhereItDoesNotBelong() throws Exception {
    String id =
        Tools.idempotent(
            unique(),
            () -> {
              send(post().header("idempotency-key", "own"));
              return Invocation.current().id().toString();
            });
    Tools.idempotent(unique(), () -> send(request("GET")));
    Tools.write(() -> send(post()));
    send(post());

    assertThat(keys()).containsExactly("own", null, null, null);
    assertThat(headers(Request.ANY_HOST_KEY)).containsOnlyNulls();
    assertThat(headers(Request.INVOCATION)).containsExactly(id, null, null, null);
  }

  @ForkedTest(settings = SETTINGS)
  void anotherHostGetsTheSameHoldfireKeyAndInvocationId() throws Exception {
    Script other = closing(newServer());
    Request elsewhere = Request.of("POST", other.url("/orders"));
    String key = unique();
    Callable<?> failing =
        () -> {
          throw new IllegalStateException("Failed after " + send(post()) + send(post()));
        };
    outcomeOf(() -> Tools.idempotent(key, failing));

    Tools.idempotent(key, () -> send(elsewhere) + send(post()));

    Received moved = other.requests().get(0);
    List<String> sent = headers(Request.ANY_HOST_KEY);
    assertThat(sent).hasSize(3).allMatch(derived -> derived.matches("[0-9a-f]{64}"));
    assertThat(moved.header(Request.ANY_HOST_KEY)).isEqualTo(sent.get(0));
    assertThat(sent.get(2)).isEqualTo(sent.get(1)).isNotEqualTo(sent.get(0));
    assertThat(keys()).doesNotContain(moved.header(Request.KEY));
    assertThat(headers(Request.INVOCATION))
        .doesNotContainNull()
        .containsOnly(moved.header(Request.INVOCATION));
  }

  @ForkedTest(settings = SETTINGS)
  void aRefusalByHoldfireOnTheFarSideIsATrace() throws Exception {
    server().always(Reply.status(422).header(Request.REFUSAL, "key_reuse"));
    assertThat(isHeldAfterFailing(() -> send(post()))).isTrue();
    assertThat(isHeldAfterSwallowing(() -> send(post()))).isFalse();

    server().always(Reply.status(409).header(Request.REFUSAL, "in_doubt"));
    assertThat(isHeldAfterSwallowing(() -> send(post()))).isTrue();
  }

  @ForkedTest(settings = SETTINGS)
  void anIdempotentWriteThatIsToldStillRunningAsksAgain() throws Exception {
    String key = unique();
    server().next(Reply.status(409).header(Request.REFUSAL, "running"));

    assertThat(Tools.idempotent(key, () -> send(post()))).isEqualTo(409);
    assertThat(Tools.idempotent(key, () -> send(post()))).isEqualTo(200);

    assertThat(keys()).hasSize(2).containsOnly(keys().get(0));
  }

  @ForkedTest(settings = OBSERVING)
  void observingChangesNothing() throws Exception {
    assertKeepsRetries("POST", () -> Tools.write(() -> send(post())));
    server().clear();

    Tools.idempotent(unique(), () -> send(post()));

    assertThat(keys()).containsExactly((String) null);
    assertThat(headers(Request.INVOCATION)).containsOnlyNulls();
  }

  /** Runs the call on a pooled connection, against a server whose next reply alone is bad. */
  final Object after(Fault fault, Callable<?> call) throws Exception {
    warmUp();
    server().next(fault.reply);
    return outcomeOf(call);
  }

  final void assertThrottlingIsRetried() throws Exception {
    server().next(THROTTLED);

    assertThat(Tools.write(() -> send(post()))).isEqualTo(200);
    assertThat(server().count()).isEqualTo(2);
  }

  /** By the client if it does so elsewhere, and then by a retry library in the body. */
  final void assertRefusedStreamsAreRetried() throws Exception {
    Http2Server http2 = (Http2Server) server();
    warmUp();
    http2.refuseStreams(1);
    outcomeOf(() -> send(post()));
    int outside = server().count();
    http2.refuseStreams(1);
    outcomeOf(() -> Tools.write(() -> send(post())));
    assertThat(server().count()).isEqualTo(2 * outside);

    server().clear();
    http2.refuseStreams(2);
    assertThat(Tools.write(() -> InnerRetry.of(() -> send(post())))).isEqualTo(200);
    assertThat(server().count()).isEqualTo(1);
  }

  final void warmUp() throws Exception {
    server().clear();
    assertThat(send(request("GET"))).isEqualTo(200);
    server().clear();
  }

  private void assertKeepsRetries(String method, Callable<?> call) throws Exception {
    for (Fault fault : List.of(Fault.LOST, Fault.STATUS_503)) {
      Object outcome = after(fault, call);
      assertThat(server().count())
          .as("%s, %s: %s", method, fault, outcome)
          .isEqualTo(resendsAfter(method).contains(fault) ? 2 : 1);
    }
  }

  /** For a client that resolves every name to {@link #deafThenListening}. */
  final void assertFailsOver(Client resolving) throws Exception {
    Request byName = Request.of("POST", server().url("/orders").replace("127.0.0.1", "localhost"));

    assertThat(isHeldAfterSwallowing(() -> resolving.send(byName))).isFalse();
    assertThat(server().count()).isEqualTo(1);
  }

  /** Two loopback addresses. At the first, the server's port is taken and nobody listens. */
  final InetAddress[] deafThenListening() throws IOException {
    InetAddress deaf = InetAddress.getByAddress(new byte[] {127, 0, 0, 2});
    closing(new Socket()).bind(new InetSocketAddress(deaf, server().port()));
    return new InetAddress[] {deaf, Collector.loopback().getAddress()};
  }

  final Request unheard() throws Exception {
    String url = server().url("/orders").replace(":" + server().port(), ":" + deafPort());
    return Request.of("POST", url);
  }

  private Request token(String path) {
    return Request.of("POST", server().url(path));
  }

  private int attemptsAgainst(Reply reply, Request request) {
    server().always(reply);
    AtomicInteger attempts = new AtomicInteger();
    Callable<Integer> counted =
        () -> {
          attempts.incrementAndGet();
          return send(request);
        };
    outcomeOf(() -> Tools.write(() -> InnerRetry.of(counted)));
    return attempts.get();
  }
}
