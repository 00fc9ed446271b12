package dev.holdfire.agent.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.KeyReuseException;
import dev.holdfire.LedgerUnavailableException;
import dev.holdfire.RetryLimitException;
import dev.holdfire.agent.engine.frame.Callers;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.served.Incoming;
import dev.holdfire.agent.engine.served.Problem;
import dev.holdfire.agent.engine.served.RequestKey;
import dev.holdfire.agent.engine.served.ServedRequest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Requests that a server reports, whatever the server. */
class ServedTest {
  private static final String KEY = "Idempotency-Key: k1";

  private Bench bench = new Bench("");

  /** Each header is written as on the wire. */
  private record Request(String method, String path, String principal, List<String> headers)
      implements Incoming {
    @Override
    public List<String> header(String name) {
      return headers.stream()
          .map(line -> line.split(": ", 2))
          .filter(parts -> parts[0].equalsIgnoreCase(name))
          .map(parts -> parts[1])
          .toList();
    }

    @Override
    public Collection<String> headerNames() {
      return headers.stream().map(line -> line.split(": ", 2)[0]).toList();
    }
  }

  @Test
  void aKeyNamesARequestWithItsMethodAndPath() {
    assertThat(write(post(KEY))).isEqualTo(Decision.RUN_NEW);

    assertThat(write(post("idempotency-key: \"k1\""))).isEqualTo(Decision.REPLAY);
    assertThat(write(post("Idempotency-Key: k2"))).isEqualTo(Decision.RUN_NEW);
    assertThat(write(post())).isEqualTo(Decision.RUN_NEW);
    assertThat(write(new Request("PUT", "/orders", null, List.of(KEY))))
        .isEqualTo(Decision.RUN_NEW);
    assertThat(write(new Request("POST", "/other", null, List.of(KEY))))
        .isEqualTo(Decision.RUN_NEW);
    assertThat(bench.engine.serving().beginHttp(new Request("GET", "/", null, List.of(KEY))))
        .isNull();
  }

  @Test
  void aGuardedCallersKeyIsPreferred() {
    write(post("Holdfire-Key: same", "Idempotency-Key: for-one-host"));

    assertThat(write(post("Idempotency-Key: for-another", "Holdfire-Key: same")))
        .isEqualTo(Decision.REPLAY);
  }

  @Test
  void theSettingNamesTheHeadersOrTurnsThemOff() {
    bench = new Bench("request-headers=X-Key");
    write(post("X-Key: a"));
    assertThat(write(post("X-Key: a"))).isEqualTo(Decision.REPLAY);
    assertThat(bench.engine.serving().beginHttp(post(KEY))).isNull();

    bench = new Bench("request-headers=");
    assertThat(bench.engine.serving().beginHttp(post(KEY, "Holdfire-Key: a"))).isNull();
  }

  @Test
  void otherCredentialsGetNeitherTheResultNorASecondWrite() {
    for (String header : List.of("Authorization", "Cookie", "X-API-Key", "X-Forwarded-User")) {
      String key = "Idempotency-Key: " + header;
      write(post(key, header + ": first"));

      assertThat(write(post(key, header + ": second"))).isEqualTo(Decision.REFUSE_APPLIED);
      assertThat(problem().status()).isEqualTo(409);
      assertThat(write(post(key))).isEqualTo(Decision.REFUSE_APPLIED);
      assertThat(write(post(key, header + ": first", "User-Agent: other")))
          .isEqualTo(Decision.REPLAY);
    }
  }

  @Test
  void otherCredentialsMeetADoubtButNotItsError() {
    serve(post(KEY, "Cookie: a"), () -> call(Bench.LOSES_ANSWER));

    assertThat(write(post(KEY, "Cookie: b"))).isEqualTo(Decision.REFUSE_IN_DOUBT);
    assertThat(bench.lastError).hasNoCause();
    assertThat(write(post(KEY, "Cookie: a"))).isEqualTo(Decision.REFUSE_IN_DOUBT);
    assertThat(bench.lastError.getCause()).isNotNull();
  }

  @Test
  void aUserWhoSignsInAfterTheRequestHasBegunNamesIt() {
    assertThat(writeAs("ann", "Authorization: one")).isEqualTo(Decision.RUN_NEW);
    assertThat(writeAs("bob", "Authorization: one")).isEqualTo(Decision.RUN_NEW);
    assertThat(writeAs("ann", "Authorization: renewed")).isEqualTo(Decision.REPLAY);
  }

  @Test
  void aScopeThatTheApplicationOpensDoesNotHideTheUser() {
    Supplier<Decision> inScope =
        () -> {
          Runnable close = bench.engine.scope("tenant");
          Decision decision = call(Bench.SUCCEEDS);
          close.run();
          return decision;
        };

    assertThat(serveAs("ann", "Cookie: 1", inScope)).isEqualTo(Decision.RUN_NEW);
    assertThat(serveAs("bob", "Cookie: 2", inScope)).isEqualTo(Decision.RUN_NEW);
    assertThat(serveAs("ann", "Cookie: 3", inScope)).isEqualTo(Decision.REPLAY);
  }

  @Test
  void theServersOwnPrincipalNamesARequestToo() {
    write(new Request("POST", "/", "ann", List.of(KEY, "Cookie: 1")));

    assertThat(write(new Request("POST", "/", "bob", List.of(KEY)))).isEqualTo(Decision.RUN_NEW);
    assertThat(write(new Request("POST", "/", "ann", List.of(KEY, "Cookie: 2"))))
        .isEqualTo(Decision.REPLAY);
  }

  @Test
  void aWriteThatIsRunningIsRefusedUnderAnyKey() {
    List<Problem> refusals = new ArrayList<>();
    Supplier<Object> overlapped =
        () -> {
          for (String key : List.of(KEY, "Idempotency-Key: k2")) {
            write(post(key));
            refusals.add(problem());
          }
          return "done";
        };
    serve(post(KEY), () -> call(overlapped));

    assertThat(refusals).extracting(Problem::refusal).containsExactly("running", "running");
    assertThat(refusals.get(0).headers()).containsKey("Retry-After");
    assertThat(write(post(KEY))).isEqualTo(Decision.REPLAY);
    assertThat(write(post("Idempotency-Key: k2"))).isEqualTo(Decision.RUN_NEW);
  }

  @Test
  void aBadKeyRefusesWritesAndNoReads() {
    Request request = post("Idempotency-Key: " + "k".repeat(256));
    Tool read = bench.tool(Tool.Kind.READ_ONLY).build();

    assertThat(serve(request, () -> bench.call(read, Bench.SUCCEEDS))).isEqualTo(Decision.RUN_NEW);
    assertThat(write(request)).isEqualTo(Decision.REFUSE_BAD_KEY);
    assertThat(problem().status()).isEqualTo(400);
    assertThat(problem().detail()).contains("Idempotency-Key is too long");
  }

  @Test
  void keysAreReadAsCallersWriteThem() {
    assertThat(key("\"a\\\"b\"").text()).isEqualTo("a\"b");
    assertThat(key("a,b").text()).isEqualTo("a,b");
    assertThat(key("\"open").text()).isEqualTo("\"open");
    assertThat(key("a", "\"a\"").text()).isEqualTo("a");
    assertThat(key("cl\u00c3\u00a9").text()).isEqualTo("cl\u00e9");
    assertThat(key('"' + "k".repeat(255) + '"').fault()).isNull();
    assertThat(key(" ", "\"\"")).isNull();
    assertThat(key("\"\"")).isNull();
    assertThat(key("")).isNull();
    assertThat(key("\"").text()).isEqualTo("\"");
    assertThat(key("\"a\"")).isEqualTo(key("a")).isEqualTo(key(" a "));

    assertThat(key("k".repeat(256)).fault()).contains("too long");
    assertThat(key("\"a\",\"b\"").fault()).contains("different values");
    assertThat(key("a", "b").fault()).contains("different values");
    assertThat(key("\"a\", \"b\"").fault()).contains("different values");
    assertThat(key("a\u0001b").fault()).contains("not text");
    assertThat(key("\u00ff\u00fe").fault()).contains("not text");
    assertThat(key('"' + "\\\\".repeat(30_000) + '"').fault()).contains("too long");
  }

  @Test
  void theCallersIdIsShownAndNeverTaken() {
    String id = UUID.randomUUID().toString();
    write(post(KEY, "Holdfire-Invocation-Id: " + id));
    assertThat(bench.lastStarted.callerId()).isEqualTo(id);
    assertThat(bench.last().id().toString()).isNotEqualTo(id);

    write(post(KEY, "Holdfire-Invocation-Id: x\" injected=\"1"));
    assertThat(bench.lastStarted.callerId()).isNull();
  }

  @Test
  void aHeaderCanNameTheScope() {
    bench = new Bench("scope-from=header:X-Tenant");
    serve(post("x-tenant: a"), () -> call(Bench.LOSES_ANSWER));

    assertThat(write(post("X-Tenant: b"))).isEqualTo(Decision.RUN_NEW);
    assertThat(write(post(KEY, "X-Tenant: a"))).isEqualTo(Decision.REFUSE_IN_DOUBT);
  }

  @Test
  void aRefusalIsFoundAmongTheCausesOfAnError() {
    call(Bench.LOSES_ANSWER);
    call(Bench.SUCCEEDS);

    Problem problem = problemOf(new IllegalStateException(bench.lastError));
    assertThat(problem.headers())
        .containsEntry("Holdfire-Refusal", "in_doubt")
        .doesNotContainKey("Retry-After");
    assertThat(new String(problem.body(), UTF_8))
        .contains("\"status\":409", "\"invocationId\":\"" + bench.last().id() + "\"");
    assertThat(problemOf(new IllegalStateException())).isNull();
  }

  @Test
  void anExceptionFromElsewhereGoesByItsType() {
    assertThat(problemOf(new KeyReuseException("", "id", null)).status()).isEqualTo(422);
    assertThat(problemOf(new RetryLimitException("", "id", null)).status()).isEqualTo(503);
    Problem down = problemOf(new LedgerUnavailableException("db.internal is down", "\"", null));
    assertThat(down.status()).isEqualTo(503);
    assertThat(down.detail()).doesNotContain("db.internal");
    assertThat(down.invocationId()).isNull();
  }

  private static RequestKey key(String... values) {
    return RequestKey.ofHeader("Idempotency-Key", List.of(values));
  }

  @Test
  void aRunThatDiffersIsRefusedAfterASuccess() {
    assertThat(run(true, "order")).containsExactly(Decision.RUN_NEW);

    assertThat(run(false, "another order")).containsExactly(Decision.REFUSE_MISMATCH);
    assertThat(problem().status()).isEqualTo(422);
    assertThat(run(true, "order")).containsExactly(Decision.REPLAY);
  }

  @Test
  void aRunThatDiffersIsRefusedWhileTheEarlierOneHasNotAnswered() {
    Frames.run(bench.engine.serving().beginHttp(post(KEY)).frame(), () -> call(Bench.SUCCEEDS));

    assertThat(run(false, "another order")).containsExactly(Decision.REFUSE_MISMATCH);
  }

  @Test
  void aRunThatDiffersIsRefusedAfterALostAnswer() {
    serve(post(KEY), () -> call(Bench.LOSES_ANSWER));

    assertThat(run(false, "another order")).containsExactly(Decision.REFUSE_MISMATCH);
  }

  @Test
  void aHandlerThatFailedMayResumeWithItsNextItemUntilARunHasSucceeded() {
    run(false, "first");

    assertThat(run(false, "second", "third")).containsOnly(Decision.RUN_NEW);
    assertThat(run(true, "first", "second", "third")).containsOnly(Decision.REPLAY);
    assertThat(run(false, "fourth")).containsExactly(Decision.REFUSE_MISMATCH);
  }

  private List<Decision> run(boolean endsWell, String... orders) {
    ServedRequest served = bench.engine.serving().beginHttp(post(KEY));
    Tool tool = bench.tool(Tool.Kind.MUTATING).build();
    List<Decision> decisions =
        Frames.call(
            served.frame(),
            () -> Stream.of(orders).map(order -> bench.call(tool, Bench.SUCCEEDS, order)).toList());
    served.end(endsWell);
    return decisions;
  }

  private static Request post(String... headers) {
    return new Request("POST", "/orders", null, List.of(headers));
  }

  private Decision write(Request request) {
    return serve(request, () -> call(Bench.SUCCEEDS));
  }

  private Decision writeAs(String user, String credentials) {
    return serveAs(user, credentials, () -> call(Bench.SUCCEEDS));
  }

  private Decision serveAs(String user, String credentials, Supplier<Decision> handler) {
    return serve(
        post(KEY, credentials),
        () -> Frames.call(Callers.signedIn(Frames.current(), () -> user), handler));
  }

  private Decision call(Supplier<Object> body) {
    return bench.call(bench.tool(Tool.Kind.MUTATING).build(), body, "order");
  }

  private Decision serve(Request request, Supplier<Decision> handler) {
    ServedRequest served = bench.engine.serving().beginHttp(request);
    Decision decision = Frames.call(served == null ? null : served.frame(), handler);
    if (served != null) {
      served.end(bench.lastError == null);
    }
    return decision;
  }

  private Problem problem() {
    return problemOf(bench.lastError);
  }

  private Problem problemOf(Throwable error) {
    return bench.engine.serving().problemOf(error);
  }
}
