package dev.holdfire.it.otel;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Exported;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.NeedsPostgres;
import dev.holdfire.it.harness.OnEachJdk;
import dev.holdfire.it.harness.Postgres;
import dev.holdfire.it.harness.SpanTree;
import io.opentelemetry.proto.trace.v1.Span;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One request gives the same trace and the same counts, wherever the application sends them. */
class JoiningIT {
  static final String TRACE =
      """
      request
        execute_tool createTicket [1 ran unknown]
          POST /tickets
        holdfire.retry_stopped
        execute_tool createTicket [2 refused unknown]
        execute_tool upload [1 ran applied]
          PUT /files
        while uploading
        execute_tool reserve [1 ran applied]
          GET /token
          POST /seats
        after reserving
        execute_tool onboard [1 ran applied]
          execute_tool checkQuota [1 ran]
        execute_tool pay [1 ran not_applied]
          execute_tool pay [2 ran applied]
        execute_tool other
          execute_tool checkQuota [1 ran]
        execute_tool refund [1 ran applied]
          interceptor
          POST /refunds
      next request
      """;

  private static final Map<String, Long> COUNTS =
      Map.ofEntries(
          entry("holdfire.attempts createTicket ran", 1L),
          entry("holdfire.attempts createTicket refused", 1L),
          entry("holdfire.attempts upload ran", 1L),
          entry("holdfire.attempts reserve ran", 1L),
          entry("holdfire.attempts onboard ran", 1L),
          entry("holdfire.attempts checkQuota ran", 2L),
          entry("holdfire.attempts pay ran", 2L),
          entry("holdfire.attempts refund ran", 1L),
          entry("holdfire.retry.stops spring-retry", 1L),
          entry("holdfire.ledger.available", 1L),
          entry("holdfire.ledger.in_doubt", 1L),
          entry("holdfire.ledger.expired_in_doubt", 0L),
          entry("holdfire.ledger.forgotten", 0L));

  private static final String OTEL_AGENT = "-javaagent:target/opentelemetry-javaagent.jar";

  @OnEachJdk
  void afterTheOpenTelemetryAgent(Jdk jdk) throws Exception {
    assertJoinedAgent(
        Run.of(jdk, jvm -> jvm.options(OTEL_AGENT).withAgent().run(Shop.class, "agent")));
  }

  @OnEachJdk
  @Tag("slow")
  void beforeTheOpenTelemetryAgent(Jdk jdk) throws Exception {
    assertJoinedAgent(
        Run.of(jdk, jvm -> jvm.withAgent().options(OTEL_AGENT).run(Shop.class, "agent")));
  }

  @Test
  @Tag("slow")
  @NeedsPostgres
  void theOpenTelemetryAgentCountsASqlLedgerAndDoesNotTraceIt() throws Exception {
    try (Postgres postgres = Postgres.start()) {
      String ledger = "-Dholdfire.ledger=" + postgres.newDatabase();

      assertJoinedAgent(
          Run.of(jvm -> jvm.options(OTEL_AGENT, ledger).withAgent().run(Shop.class, "agent")));
    }
  }

  @Test
  @Tag("slow")
  void anOpenTelemetryAgentThatIsTurnedOffIsPassedOver() throws Exception {
    Run run =
        Run.of(
            jvm ->
                jvm.options(OTEL_AGENT, "-Dotel.javaagent.enabled=false")
                    .withAgent()
                    .run(Shop.class, "global"));

    assertOnlyIn("shop", run);
  }

  @OnEachJdk
  void aGlobalSdkIsPreferredToOneBuiltEarlier(Jdk jdk) throws Exception {
    assertOnlyIn("shop", Run.of(jdk, jvm -> jvm.withAgent().run(Shop.class, "global")));
  }

  @Test
  void anSdkThatIsNotGlobalIsPreferredToAnEmptyOne() throws Exception {
    assertOnlyIn("shop", shop("local"));
  }

  @Test
  @Tag("slow")
  void anSdkThatReadsTheSameSettingsAsTheBundledOneGetsEachSpanOnce() throws Exception {
    Run run =
        Run.of(
            jvm ->
                jvm.env("OTEL_EXPORTER_OTLP_PROTOCOL", "http/protobuf")
                    .withAgent()
                    .run(Shop.class, "autoconfigured"));

    assertOnlyIn(Run.CONFIGURED, run);
  }

  @Test
  @Tag("slow")
  void aProviderThatNobodyKeepsIsJoinedAndTheBundledSdkSendsTheMetrics() throws Exception {
    Run run = shop("tracer only");

    assertThat(SpanTree.of(run.spansOf("shop"))).isEqualTo(TRACE);
    assertThat(run.spansOf(Run.CONFIGURED)).isEmpty();
    assertCounts(run.countsOf(Run.CONFIGURED));
  }

  @Test
  void anSdkBuiltAfterTheFirstCallTakesOverFromTheBundledOne() throws Exception {
    Run run = shop("late");

    assertThat(SpanTree.of(run.spansOf(Run.CONFIGURED))).isEqualTo("execute_tool warmUp [1 ran]\n");
    assertJoined("shop", run);
  }

  @Test
  @Tag("slow")
  void anSdkThatIsShutDownGivesWayToTheNext() throws Exception {
    Run run = shop("restarted");

    assertThat(SpanTree.of(run.spansOf("first"))).isEqualTo("execute_tool warmUp [1 ran]\n");
    assertJoined("shop", run);
  }

  @Test
  void aGlobalSdkIsFoundAfterAnAttach() throws Exception {
    assertOnlyIn("shop", attached("attached global"));
  }

  @Test
  @Tag("slow")
  void anSdkThatIsNotGlobalIsFoundAfterAnAttachByItsNextSpan() throws Exception {
    Run run = attached("attached local");

    assertThat(SpanTree.of(run.spansOf("shop"))).isEqualTo(TRACE);
    assertThat(run.spansOf(Run.CONFIGURED)).isEmpty();
  }

  @Test
  void withoutAnSdkTheBundledOneExportsSpansAndMetrics() throws Exception {
    Run run = shop("none");

    assertThat(run.spansOf(Run.CONFIGURED)).filteredOn(span -> span.id() != null).hasSize(11);
    assertCounts(run.countsOf(Run.CONFIGURED));
    assertThat(run.metrics())
        .flatMap(batch -> batch.getScopeMetricsList())
        .allMatch(scope -> scope.getScope().getName().equals("dev.holdfire"));
  }

  @Test
  void samplingChangesNeitherADecisionNorACount() throws Exception {
    Run run = shop("unsampled");

    assertThat(run.result().out()).isEqualTo("tickets=1");
    assertThat(run.spans()).isEmpty();
    assertCounts(run.countsOf("shop"));
  }

  @Test
  @Tag("slow")
  void aRecordNamesTheApplicationsTraceThoughItIsNotSampled(@TempDir Path folder) throws Exception {
    String ledger = "sqlite:" + folder.resolve("ledger.db");
    Run.of(jvm -> jvm.withAgent("ledger=" + ledger).run(Shop.class, "unsampled"));

    Jvm.Result listed =
        Jvm.on(Jdk.current())
            .launch("-jar", Jvm.AGENT.toString(), "ledger", "list", "--ledger", ledger);

    assertThat(listed.succeeded().out()).containsPattern("createTicket .* \\p{XDigit}{32} ");
  }

  @Test
  @Tag("slow")
  void aProcessorThatThrowsTouchesNoCall() throws Exception {
    Run run = shop("broken");

    assertThat(run.result().out()).isEqualTo("tickets=1");
    assertThat(run.result().err())
        .contains("could not be reported in full")
        .doesNotContain("\tat ");
    assertCounts(run.countsOf("shop"));
  }

  private static Run shop(String setUp) throws Exception {
    return Run.of(jvm -> jvm.withAgent().run(Shop.class, setUp));
  }

  private static Run attached(String setUp) throws Exception {
    return Run.of(
        jvm ->
            jvm.options("-Djdk.attach.allowAttachSelf", "-Dit.agent=" + Jvm.AGENT)
                .run(Shop.class, setUp));
  }

  private static void assertJoinedAgent(Run run) {
    assertThat(SpanTree.of(run.spans())).isEqualTo(TRACE + "execute_tool fetch [1 ran]\n  GET\n");
    assertThat(run.spans()).allMatch(span -> span.resource().containsKey("telemetry.distro.name"));
    assertThat(run.countsOf(Run.CONFIGURED)).containsAllEntriesOf(COUNTS);
    assertQuiet(run);
  }

  private static void assertOnlyIn(String service, Run run) {
    assertJoined(service, run);
    assertThat(run.spans()).hasSameSizeAs(run.spansOf(service));
    assertCounts(run.countsOf(service));
  }

  private static void assertJoined(String service, Run run) {
    assertThat(SpanTree.of(run.spansOf(service))).as(run.result().err()).isEqualTo(TRACE);
    assertThat(run.countsOf(service)).containsAllEntriesOf(COUNTS);
    assertQuiet(run);

    List<Exported> tickets =
        run.spans().stream().filter(span -> span.name().endsWith("createTicket")).toList();
    assertThat(tickets.get(1).id()).isEqualTo(tickets.get(0).id());
    assertThat(tickets.get(1).span().getLinksList())
        .extracting(Span.Link::getSpanId)
        .containsExactly(tickets.get(0).span().getSpanId());
  }

  private static void assertQuiet(Run run) {
    assertThat(run.result().out()).isEqualTo("tickets=1");
    assertThat(run.result().err())
        .doesNotContain("holdfire ERROR", "not protected", "cannot report", "\tat ");
  }

  /** The series that start at zero for each write, and the ages, are not compared one by one. */
  private static void assertCounts(Map<String, Long> counts) {
    assertThat(counts)
        .containsEntry("holdfire.calls.in_doubt createTicket", 1L)
        .containsEntry("holdfire.calls.in_doubt refund", 0L)
        .containsKey("holdfire.calls.in_doubt.age createTicket");
    counts.keySet().removeIf(series -> series.matches("holdfire\\.(calls|outcomes).*"));
    assertThat(counts).isEqualTo(COUNTS);
  }
}
