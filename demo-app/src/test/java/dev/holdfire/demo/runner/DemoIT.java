package dev.holdfire.demo.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the packaged demo with the packaged agent. */
class DemoIT {
  @TempDir Path scratch;

  @Test
  void showsDuplicatesWithoutTheAgentAndNoneWithIt() throws Exception {
    // If these reached the application, they would turn off the agent and its export.
    Map<String, String> usersOwnSettings =
        Map.of("HOLDFIRE_MODE", "off", "OTEL_SDK_DISABLED", "true");

    List<String> zipkinGot = new CopyOnWriteArrayList<>();
    Command demo;
    try (LoopbackServer zipkin = answering(202, zipkinGot)) {
      demo = demo(usersOwnSettings, "--zipkin", zipkin.address() + "api/v2/spans").exitedWith(0);
    }

    assertThat(demo.out())
        .containsPattern("Spring Retry repeats a write +3 tickets +1 ticket\\R")
        .containsPattern("worker both retry +4 emails +1 email\\R")
        .containsPattern("model asks again after an error +2 tickets +1 ticket\\R")
        .containsPattern("flaky read recovers on its third try +3 reads +3 reads\\R")
        .containsPattern("dead read +9 reads +3 reads\\R")
        .containsPattern("around Resilience4j repeats a write +9 tickets +1 ticket\\R")
        .containsPattern("two POSTs arrive +2 comments +1 comment\\R")
        .containsPattern("a lost answer is held +3 tickets +2 tickets\\R")
        .containsPattern("Screen flickers: Opened ticket 1\\R +- Keyboard sticks: .*\\[UNKNOWN]")
        .containsPattern("killed mid-write, and restarts +2 tickets +1 ticket\\R")
        .containsPattern("gets its subtask +2 emails +1 email\\R")
        .containsPattern("answered its coordinator:\\R +- Sent email 1\\R")
        .containsPattern(
            "execute_tool dispatch +2, ran, applied .*\\R +`- execute_tool sendEmail +2, replayed")
        .containsPattern("through the gateway +3 tickets +1 ticket\\R")
        .containsPattern("gateway told the host:\\R +- The call to create_ticket")
        .containsPattern("answer was lost +2 refunds +1 refund\\R")
        .containsPattern("fails at its last email +9 emails +5 emails\\R")
        .containsPattern("goes to its caller +3 stale updates +1 stale update\\R")
        .containsPattern(
            "(?s)asked again:\\R +- The help desk did not answer.*may\\s+have.*- The call to createTicket")
        .containsPattern("job was told:\\R +- RepeatBlockedException")
        .containsPattern("operator settles a lost answer +2 tickets +1 ticket\\R")
        .containsPattern(
            "(?s)ledger show .*Scope +acme.*subject=Invoice 1017 is wrong.*POST 127.0.0.1:\\d+/Incident/tickets"
                + ".*is resolved as applied")
        .contains("is PARTIAL", "dev=APPLIED", "eve=NOT_APPLIED", "- Emailed eve")
        .containsPattern(
            "- execute_tool sendEmail +1, ran, unknown +(\\S{36})\\R"
                + ".*- holdfire.retry_stopped +stopped \\S+ +\\1\\R"
                + ".*- execute_tool sendEmail +2, refused.* \\1\\R")
        .contains("PASSED");
    assertThat(demo.out().lines())
        .allSatisfy(line -> assertThat(line).hasSizeLessThanOrEqualTo(100));
    assertThat(demo.err()).isEmpty();
    assertThat(zipkinGot.toString())
        .contains("holdfire-demo", "holdfire.invocation.id", "holdfire.retry_stopped");
  }

  @Test
  @Tag("slow")
  void failsWhenTheAgentIsOff() throws Exception {
    assertThat(demo(Map.of(), "mode=off").exitedWith(1).out())
        .contains("2 duplicate tickets", "3 duplicate emails", "passed the cap", "No spans arrived")
        .doesNotContain("PASSED");
  }

  @Test
  @Tag("slow")
  void failsWhenReadsLoseTheirRetriesOrTheLedgerForgetsACrash() throws Exception {
    assertThat(demo(Map.of(), "max-attempts=2", "ledger=memory").exitedWith(1).out())
        .contains("the read did not recover", "stopped short of the cap")
        .contains("restarts: 1 duplicate ticket", "its subtask: 1 duplicate email")
        .satisfies(out -> assertThat(out.split("duplicate", -1)).hasSize(3));
  }

  @Test
  @Tag("slow")
  void failsWithTheOutputOfARunThatCrashes() throws Exception {
    assertThat(demo(Map.of(), "mode=sideways").exitedWith(1).err())
        .contains("The run with Holdfire exited with", "sideways");
  }

  @Test
  void answersAnUnknownArgumentWithTheUsage() throws Exception {
    assertThat(demo(Map.of(), "--loud").exitedWith(2).err()).contains("--loud", "Usage:");
  }

  @Test
  void doesNotStartWithAZipkinEndpointThatTakesNoSpans() throws Exception {
    assertThat(demo(Map.of(), "--zipkin").exitedWith(2).err())
        .contains("needs an http or https URL");
    try (LoopbackServer other = answering(404, new CopyOnWriteArrayList<>())) {
      assertThat(demo(Map.of(), "--zipkin", other.address().toString()).exitedWith(2).err())
          .contains("answered 404");
    }
  }

  private static LoopbackServer answering(int status, List<String> bodies) throws IOException {
    return new LoopbackServer(
        exchange -> {
          try (exchange) {
            InputStream body = exchange.getRequestBody();
            boolean isZipped = exchange.getRequestHeaders().containsKey("Content-Encoding");
            bodies.add(
                new String((isZipped ? new GZIPInputStream(body) : body).readAllBytes(), UTF_8));
            LoopbackServer.respond(exchange, status, new byte[0]);
          }
        });
  }

  private Command demo(Map<String, String> environment, String... arguments) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-Dsun.misc.unsafe.memory.access=allow");
    command.add("-Ddemo.agent=" + System.getProperty("demo.agent"));
    command.addAll(List.of("-jar", System.getProperty("demo.jar")));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().keySet().removeIf(name -> name.matches(".*JAVA_.*OPTIONS"));
    builder.environment().putAll(environment);
    return Command.run(builder, scratch);
  }
}
