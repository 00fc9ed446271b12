package dev.holdfire.it.services;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Collector;
import dev.holdfire.it.harness.Exported;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a collector sees of each client's stop. */
@NeedsRedis
@Tag("slow")
class StopSpansIT {
  @ParameterizedTest
  @CsvSource({"enforce, '[1, 1, 1, 1]',", "observe, '[2, 2, 2, 2]', stop"})
  void eachStopIsOneSpanThatNamesItsClient(String mode, String arrivals, String would)
      throws Exception {
    try (Collector collector = new Collector()) {
      Jvm.Result run =
          collector.exporting(Jdk.current()).withAgent("mode=" + mode).run(EveryClient.class);
      assertThat(run.succeeded().out()).isEqualTo(arrivals);
      assertThat(run.err()).doesNotContain("not protected");

      List<Exported> stops = named("holdfire.retry_stopped", collector);
      assertThat(stops)
          .extracting(stop -> stop.holdfire("retry.source"))
          .containsExactly("aws-sdk", "grpc", "lettuce", "openai-java");
      assertThat(stops).extracting(stop -> stop.holdfire("would")).containsOnly((Object) would);
      assertThat(stops.stream().map(Exported::id))
          .isEqualTo(named("execute_tool", collector).stream().map(Exported::id).toList());
    }
  }

  private static List<Exported> named(String start, Collector collector) {
    return collector.spans().stream().filter(span -> span.name().startsWith(start)).toList();
  }
}
