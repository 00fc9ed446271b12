package dev.holdfire.it.boot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.Ports;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.ScriptedServer;
import dev.holdfire.it.harness.Waits;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shipped alert rules, with the programs {@code promtool} and {@code prometheus}. */
@Tag("slow")
class PrometheusIT {
  private static final Path OPS = Jvm.AGENT.resolve("../../../ops").normalize();
  private static final Path RULES = OPS.resolve("prometheus-alerts.yml");
  private static final String TRACE = "1".repeat(32);

  @TempDir Path folder;

  @Test
  void theRulesPassTheirOwnTests() throws Exception {
    Path tests = OPS.resolve("prometheus-alerts.test.yml");
    Process promtool = start("promtool", "test", "rules", tests.toString());

    assertThat(promtool.waitFor(1, MINUTES)).isTrue();
    assertThat(promtool.exitValue()).as(Files.readString(folder.resolve("promtool.out"))).isZero();
  }

  @Test
  void afterARestartAndBeforeAnyCallPrometheusHasEveryNameAndAlertsOnTheDoubts() throws Exception {
    try (ScriptedServer bank = new ScriptedServer()) {
      bank.always(request -> Reply.status(500));
      try (RunningCheckout before = checkout(bank, "before")) {
        assertThat(before.checkOut("acme", "1", TRACE)).isEqualTo("failed");
        assertThat(before.checkOut("acme", "2", TRACE)).isEqualTo("failed");
        before.stop();
      }
      String address = "127.0.0.1:" + Ports.reserve();
      try (RunningCheckout after = checkout(bank, "after")) {
        Process prometheus = scrape(after, address);
        try {
          Waits.until(
              () -> has(address, "holdfire_calls_in_doubt{gen_ai_tool_name='charge'} == 2"));
          Waits.until(() -> has(address, "ALERTS{alertname='HoldfireCallInDoubt'}"));
          List<String> metrics = namesIn("holdfire_(calls|ledger|outcomes)\\w+");
          assertThat(metrics).hasSize(6);
          metrics.forEach(name -> Waits.until(() -> has(address, name)));
          assertThat(has(address, "holdfire_ledger_available == 1")).isTrue();

          assertThat(after.checkOut("acme", "1", TRACE)).isEqualTo("held");
          assertThat(after.checkOut("acme", "3", TRACE)).isEqualTo("failed");
          Waits.until(
              () ->
                  has(
                      address,
                      "holdfire_outcomes_total{holdfire_outcome='unknown',holdfire_outcome_reason!='none'} == 1"));
          Waits.until(() -> has(address, "holdfire_attempts_total{holdfire_decision='refused'}"));
          Waits.until(() -> has(address, "holdfire_ledger_in_doubt == 3"));
        } catch (AssertionError missing) {
          String scraped = RunningCheckout.get(after.url("/actuator/prometheus"));
          List<String> ours = scraped.lines().filter(line -> line.startsWith("holdfire")).toList();
          throw new AssertionError("The service has " + ours, missing);
        } finally {
          prometheus.destroyForcibly().waitFor();
        }
      }
    }
  }

  private RunningCheckout checkout(ScriptedServer bank, String run) throws IOException {
    return new RunningCheckout(
        Jvm.on(Jdk.current()).withAgent("ledger=sqlite:" + folder.resolve("ledger.db")),
        List.of("-cp", System.getProperty("java.class.path"), Checkout.class.getName()),
        bank,
        Files.createDirectory(folder.resolve(run)));
  }

  private Process scrape(RunningCheckout service, String address) throws IOException {
    String config =
        """
        global: { scrape_interval: 1s, evaluation_interval: 1s }
        rule_files: ['%s']
        scrape_configs:
          - job_name: checkout
            metrics_path: /actuator/prometheus
            static_configs: [{ targets: ['127.0.0.1:%d'] }]
        """
            .formatted(RULES, service.port);
    return start(
        "prometheus",
        "--config.file=" + Files.writeString(folder.resolve("prometheus.yml"), config),
        "--storage.tsdb.path=" + folder.resolve("data"),
        "--web.listen-address=" + address);
  }

  private Process start(String... command) throws IOException {
    return new ProcessBuilder(command)
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve(command[0] + ".out").toFile())
        .start();
  }

  private static List<String> namesIn(String pattern) throws IOException {
    return Pattern.compile(pattern)
        .matcher(Files.readString(RULES))
        .results()
        .map(MatchResult::group)
        .distinct()
        .toList();
  }

  private static boolean has(String address, String query) {
    String url = "http://" + address + "/api/v1/query?query=" + URLEncoder.encode(query, UTF_8);
    boolean hasValue = RunningCheckout.get(url).contains("\"value\":");
    if (!hasValue) {
      // Queries without a pause would take a core from the scrape that they wait for.
      LockSupport.parkNanos(200_000_000);
    }
    return hasValue;
  }
}
