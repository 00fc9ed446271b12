package dev.holdfire.it.mcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import io.modelcontextprotocol.client.McpAsyncClient;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import reactor.core.publisher.Mono;

/** The agent is in the client's JVM, and the server has none. */
class ClientIT {
  private final String title = Fork.unique();
  private final String hanging = title + Work.HANGS;

  /** One for the whole fork, which it does not outlive. */
  static final class Shared {
    static final ServerProcess SERVER = new ServerProcess(List.of());

    private Shared() {}
  }

  static void assertReached(Work work, String title, int times) {
    Waits.until(() -> work.count(title) >= times);
    assertThat(work.count(title)).isEqualTo(times);
  }

  /** Subscribes, and gives up as soon as the server has the call. */
  static String abandon(Mono<?> call, Work work, String title) {
    long before = work.count(title);
    CompletableFuture<?> answer = call.toFuture();
    Waits.until(() -> answer.isDone() || work.count(title) > before);
    answer.cancel(true);
    return String.valueOf(catchThrowable(answer::join));
  }

  private CallToolRequest request(String tool) {
    return CallToolRequest.builder(tool).arguments(Map.of("title", hanging)).build();
  }

  @ForkedTest(bothWays = true)
  void aWriteThatWasGivenUpOnIsRefusedToANewClient() {
    for (int i = 0; i < 2; i++) {
      McpAsyncClient client = McpClient.async(Shared.SERVER.transport("sync")).build();
      client.listTools().block();
      abandon(client.callTool(request("write")), Shared.SERVER.work, hanging);
      client.close();
    }
    assertReached(Shared.SERVER.work, hanging, Fork.guarded() ? 1 : 2);
    try (Caller caller = Caller.of(Shared.SERVER, "sync")) {
      assertThat(caller.call("write", title)).isEqualTo("accepted");
    }
  }

  @ForkedTest
  @Tag("slow")
  void aGuardedServerAnswersAnIdempotentCallersRetryWithoutWriting() {
    List<String> agent =
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .filter(option -> option.startsWith("-javaagent:"))
            .toList();
    try (ServerProcess worker = new ServerProcess(agent)) {
      Delegating tools = new Delegating();
      for (String form : List.of("sync", "modern")) {
        Supplier<String> call =
            () -> {
              try (Caller caller = Caller.of(worker, form)) {
                return caller.call("write", title + form);
              }
            };
        assertThatIllegalStateException()
            .isThrownBy(() -> tools.delegate(title + form, call, true));
        assertThat(tools.delegate(title + form, call, false)).isEqualTo("accepted");
        assertThat(worker.work.count(title + form)).isOne();
      }
    }
  }

  static final class Delegating {
    @Mutating(idempotent = true)
    String delegate(String subtask, @Incidental Supplier<String> call, @Incidental boolean fails) {
      String result = call.get();
      if (fails) {
        throw new IllegalStateException("A later step failed");
      }
      return result;
    }
  }

  @ForkedTest
  void aToolWithoutHintsIsHeldForItsClientFromTheFirstCall() {
    for (int i = 1; i <= 2; i++) {
      McpAsyncClient client = McpClient.async(Shared.SERVER.transport("async")).build();
      Mono<?> call = client.callTool(request("plain"));
      abandon(call, Shared.SERVER.work, hanging);
      assertThat(abandon(call, Shared.SERVER.work, hanging)).contains("RepeatBlockedException");
      client.close();
      assertReached(Shared.SERVER.work, hanging, i);
    }
  }

  @ForkedTest(bothWays = true)
  void aRetryAroundAWriteIsStoppedAndOneAroundAReadIsNot() {
    String lost = title + Work.LOSES;
    Retry retry = Retry.of("mcp", RetryConfig.custom().waitDuration(Duration.ofMillis(1)).build());
    try (Caller caller = Caller.of(Shared.SERVER, "sync")) {
      assertThatThrownBy(
              () -> retry.executeRunnable(() -> caller.send("write", Map.of("title", lost))))
          .isInstanceOf(McpError.class);
      assertThatThrownBy(
              () -> retry.executeRunnable(() -> caller.send("read", Map.of("title", lost))))
          .isInstanceOf(McpError.class);
    }
    assertThat(Shared.SERVER.work.count(lost)).isEqualTo(Fork.guarded() ? 4 : 6);
  }

  @ForkedTest(bothWays = true)
  void aCallOverStandardStreamsThatTimesOutIsInDoubt() throws IOException {
    Work work = ServerProcess.newWork();
    McpAsyncClient client =
        McpClient.async(ServerProcess.overStdio(List.of(), work))
            .requestTimeout(Duration.ofMinutes(1))
            .initializationTimeout(Duration.ofMinutes(1))
            .build();
    client.listTools().block();
    for (int i = 0; i < 2; i++) {
      assertThatThrownBy(
              () -> client.callTool(request("write")).timeout(Duration.ofMillis(50)).block())
          .isInstanceOf(RuntimeException.class);
    }
    assertReached(work, hanging, Fork.guarded() ? 1 : 2);
    client.close();
  }
}
