package dev.holdfire.it.mcp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import io.modelcontextprotocol.client.transport.HttpClientSseClientTransport;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.modern.client.transport.HttpClientMcpTransport;
import io.modelcontextprotocol.modern.client.transport.StdioMcpClientTransport;
import io.modelcontextprotocol.spec.McpClientTransport;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A client tells servers of one name apart. Here they differ only in an account's secret. */
class WhichServerIT {
  private static final String SECRET = "hunter2-of-";

  private final String lost = Fork.unique() + Work.LOSES;

  /** Makes one write, and exits. */
  static final class Once {
    private Once() {}

    public static void main(String[] arguments) {
      try (Caller caller = connected(streamable(arguments[0], arguments[1]))) {
        System.out.println(caller.call("write", "restart" + Work.LOSES));
      }
      System.exit(0);
    }
  }

  private static McpClientTransport streamable(String baseUrl, String account) {
    return HttpClientStreamableHttpTransport.builder(baseUrl)
        .endpoint("/sync/mcp?key=" + account)
        .build();
  }

  private static Caller connected(McpClientTransport transport) {
    return Caller.of(transport, Duration.ofMinutes(1));
  }

  private void assertEachHoldsItsOwnWrite(Work work, Function<String, Caller> connect) {
    for (String account : List.of("ann", "bob", "ann")) {
      try (Caller caller = connect.apply(SECRET + account)) {
        caller.call("write", lost);
      }
    }
    assertThat(work.count(lost)).isEqualTo(Fork.guarded() ? 2 : 3);
    assertThat(Fork.log()).doesNotContain(SECRET);
  }

  @ForkedTest(bothWays = true)
  void overStreamableHttp() {
    ServerProcess server = ClientIT.Shared.SERVER;
    assertEachHoldsItsOwnWrite(
        server.work, account -> connected(streamable(server.baseUrl(), account)));
  }

  @ForkedTest
  @SuppressWarnings("deprecation") // Servers in use still speak it.
  void overServerSentEvents() {
    ServerProcess server = ClientIT.Shared.SERVER;
    assertEachHoldsItsOwnWrite(
        server.work,
        account ->
            connected(
                HttpClientSseClientTransport.builder(server.baseUrl())
                    .sseEndpoint("/sse/sse?key=" + account)
                    .build()));
  }

  @ForkedTest
  void overHttpInTheSecondApi() {
    ServerProcess server = ClientIT.Shared.SERVER;
    assertEachHoldsItsOwnWrite(
        server.work,
        account ->
            new ModernCaller(
                HttpClientMcpTransport.builder(server.url("modern") + "?key=" + account).build()));
  }

  @ForkedTest
  void throughATransportThatWrapsAnother() {
    ServerProcess server = ClientIT.Shared.SERVER;
    assertEachHoldsItsOwnWrite(
        server.work,
        account -> {
          McpClientTransport inner = streamable(server.baseUrl(), account);
          InvocationHandler forward = (proxy, method, arguments) -> method.invoke(inner, arguments);
          return connected(
              (McpClientTransport)
                  Proxy.newProxyInstance(
                      getClass().getClassLoader(),
                      new Class<?>[] {McpClientTransport.class},
                      forward));
        });
  }

  @ForkedTest
  @Tag("slow")
  void overStandardStreamsByTheCommandsArguments() throws IOException {
    Work work = ServerProcess.newWork();
    assertEachHoldsItsOwnWrite(
        work,
        account -> {
          ServerParameters command =
              ServerProcess.parameters(List.of("-Dkey=" + account), work, ServerProcess.STDIO)
                  .build();
          return connected(new StdioClientTransport(command, McpJsonDefaults.getMapper()));
        });
  }

  @ForkedTest
  @Tag("slow")
  void overStandardStreamsInTheSecondApiByTheCommandsEnvironment() throws IOException {
    Work work = ServerProcess.newWork();
    assertEachHoldsItsOwnWrite(
        work,
        account -> {
          ServerParameters command =
              ServerProcess.parameters(List.of(), work, ServerProcess.MODERN_STDIO)
                  .env(Map.of("KEY", account))
                  .build();
          return new ModernCaller(StdioMcpClientTransport.builder(command).start());
        });
  }

  @Test
  @Tag("slow")
  void aHoldOutlivesItsProcessAndTheLedgerHasNoSecret(@TempDir Path folder) throws Exception {
    try (ServerProcess server = new ServerProcess(List.of())) {
      for (String account : List.of("ann", "bob", "ann")) {
        Jvm.Result run =
            Jvm.on(Jdk.current())
                .withAgent(
                    "debug=true,capture-content=true,ledger=sqlite:" + folder.resolve("ledger.db"))
                .options("-Dotel.traces.exporter=console")
                .run(Once.class, server.baseUrl(), SECRET + account)
                .succeeded();
        assertThat(run.out() + run.err()).contains("write").doesNotContain(SECRET);
      }
      assertThat(server.work.count("restart" + Work.LOSES)).isEqualTo(2);
    }
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files.filter(Files::isRegularFile).toList())
          .isNotEmpty()
          .allSatisfy(
              file -> assertThat(Files.readString(file, ISO_8859_1)).doesNotContain(SECRET));
    }
  }
}
