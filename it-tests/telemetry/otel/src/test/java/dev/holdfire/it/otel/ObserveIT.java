package dev.holdfire.it.otel;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.OnEachJdk;
import org.junit.jupiter.api.Test;

/** The table that observe mode prints at exit. */
class ObserveIT {
  @OnEachJdk
  void itNamesEachDuplicateThatRanAndWhatRepeatedIt(Jdk jdk) throws Exception {
    Run run = Run.of(jdk, jvm -> jvm.withAgent("mode=observe").run(Rollout.class));

    assertThat(run.result().out()).isEqualTo(Jvm.on(jdk).run(Rollout.class).out());
    assertThat(table(run.result()))
        .isEqualTo(
            """
            Observe mode let 5 duplicate writes run.
            TOOL          CALLS  PAST CAP  DUPLICATES  RETRY SOURCE
            createTicket      4         0           3  caller (1), spring-retry (2)
            charge            2         0           1  spring-retry (1)
            sendEmail         2         0           1  spring-retry (1)
            lookUp            4         1           0
            reserve           2         0           0
            ship              2         0           0
            signOff           1         0           0
            """);
    assertThat(run.result().err().lines())
        .contains(
            "holdfire.tool.createTicket.mode=enforce", "# holdfire.tool.lookUp.max-attempts=4");
    assertThat(run.countsOf(Run.CONFIGURED))
        .containsEntry("holdfire.duplicates createTicket spring-retry", 2L)
        .containsEntry("holdfire.attempts lookUp ran refuse", 1L)
        .containsKey("holdfire.retry.stops spring-retry stop");
  }

  @Test
  void itLeavesOutTheToolsThatAreEnforced() throws Exception {
    Jvm.Result result =
        Jvm.on(Jdk.current()).withAgent("tool.createTicket.mode=observe").run(Rollout.class);

    assertThat(result.out()).contains("createTicket=4", "sendEmail=1");
    assertThat(table(result).lines()).hasSize(3).last().asString().startsWith("createTicket");
  }

  @Test
  void thereIsNoneWhenEverythingIsEnforced() throws Exception {
    Jvm.Result result = Jvm.on(Jdk.current()).withAgent().run(Rollout.class).succeeded();

    assertThat(result.out()).contains("createTicket=1");
    assertThat(table(result)).isEmpty();
  }

  private static String table(Jvm.Result result) {
    return result
        .err()
        .lines()
        .dropWhile(line -> !line.contains("Observe mode"))
        .map(line -> line.replaceFirst("^\\S+ holdfire INFO ", "") + "\n")
        .collect(joining());
  }
}
