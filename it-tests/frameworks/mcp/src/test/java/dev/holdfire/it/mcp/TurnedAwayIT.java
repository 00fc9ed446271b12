package dev.holdfire.it.mcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.turns.McpDesk;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.client.transport.customizer.McpHttpClientTransportAuthorizationErrorHandler;
import io.modelcontextprotocol.modern.client.transport.HttpClientMcpTransport;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;

/** Which answers let a client's write go out again, alone or inside another write. */
@Tag("slow")
class TurnedAwayIT implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final McpDesk desk = new McpDesk();
  private final List<Supplier<Caller>> clients =
      List.of(
          () -> Caller.of(classic().build(), PATIENCE),
          () -> new ModernCaller(HttpClientMcpTransport.builder(desk.url()).build()));

  @Override
  public void close() {
    desk.close();
  }

  @ForkedTest(bothWays = true)
  void onlyACallThatWasTurnedAwayIsRetried() {
    for (Supplier<Caller> client : clients) {
      try (Caller caller = client.get()) {
        for (int code :
            List.of(-32601, -32602, -32042, -32020, -32021, -32022, 401, 403, 422, 429)) {
          assertThat(callsUnderRetry(code, title -> send(caller, "write", title)))
              .as("%d", code)
              .isEqualTo(2);
        }
        for (int code : List.of(-32603, -32000, 408, 503)) {
          assertThat(callsUnderRetry(code, title -> send(caller, "write", title)))
              .as("%d", code)
              .isEqualTo(Fork.guarded() ? 1 : 2);
        }
      }
    }
  }

  @ForkedTest
  void aCallThatFindsNoServerHoldsNothing() {
    List<Caller> callers = clients.stream().map(Supplier::get).toList();
    desk.close();
    for (Caller caller : callers) {
      // The first call may meet a pooled connection that has just broken.
      caller.call("read", Fork.unique());
      String title = Fork.unique();
      caller.call("write", title);
      assertThat(caller.call("write", title)).doesNotContain("RepeatBlocked", "accepted");
    }
  }

  @ForkedTest
  void theSdkRefreshesItsTokenAndSendsTheCallAgain() {
    var refreshing =
        classic()
            .authorizationErrorHandler(
                McpHttpClientTransportAuthorizationErrorHandler.fromSync(
                    (request, response, context) -> true));
    try (Caller caller = Caller.of(refreshing.build(), PATIENCE)) {
      for (String tool : List.of("write", "plain")) {
        for (int status : List.of(401, 403)) {
          assertThat(caller.call(tool, Fork.unique() + McpDesk.firstAnswered(status)))
              .isEqualTo("accepted");
        }
      }
    }
  }

  @ForkedTest(bothWays = true)
  void connectingAndClosingAreNoTraceOfTheWriteAroundThem() {
    for (Supplier<Caller> client : clients) {
      for (int code : List.of(-32602, 429, -32603)) {
        long calls =
            callsUnderRetry(
                code,
                title ->
                    outer(
                        title,
                        () -> {
                          try (Caller caller = client.get()) {
                            send(caller, "plain", title);
                          }
                        }));

        assertThat(calls).as("%d", code).isEqualTo(Fork.guarded() && code == -32603 ? 1 : 2);
      }
    }
  }

  @ForkedTest(settings = "tool.write.mode=off")
  void overStandardStreamsOnlyACallThatRanIsATrace() throws IOException {
    Work work = ServerProcess.newWork();
    try (Caller caller = Caller.of(ServerProcess.overStdio(List.of(), work), PATIENCE)) {
      for (String first : List.of("read", "plain", "write")) {
        String title = Fork.unique();
        Runnable body =
            () -> {
              send(caller, first, title);
              send(caller, "missing", title);
            };

        assertThat(catchThrowable(() -> outer(title, body))).hasMessageContaining("Unknown tool");
        assertThat(catchThrowable(() -> outer(title, body)) instanceof RepeatBlockedException)
            .as(first)
            .isEqualTo(!first.equals("read"));
      }
    }
  }

  @ForkedTest(settings = McpDesk.KNOWING_ITS_ERRORS)
  void anErrorResultWithAKnownTextHoldsNothing() {
    for (Supplier<Caller> client : clients) {
      try (Caller caller = client.get()) {
        for (String tool : List.of("write", "append")) {
          String title = Fork.unique() + McpDesk.INVALID;
          caller.call(tool, title);
          assertThat(caller.call(tool, title))
              .contains(tool.equals("write") ? "bad title" : "RepeatBlockedException");
        }
      }
    }
  }

  private HttpClientStreamableHttpTransport.Builder classic() {
    return HttpClientStreamableHttpTransport.builder(desk.url());
  }

  private long callsUnderRetry(int firstAnswer, Consumer<String> call) {
    String title = Fork.unique() + McpDesk.firstAnswered(firstAnswer);
    Retry retry = Retry.of("mcp", RetryConfig.custom().waitDuration(Duration.ofMillis(1)).build());
    long before = desk.calls();
    var unused = catchThrowable(() -> retry.executeRunnable(() -> call.accept(title)));
    return desk.calls() - before;
  }

  private static void send(Caller caller, String tool, String title) {
    caller.send(tool, Map.of("title", title));
  }

  @Mutating
  static void outer(String title, @Incidental Runnable body) {
    body.run();
  }
}
