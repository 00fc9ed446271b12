package dev.holdfire.agent.integration.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.integration.host.kafka.FailureRoutes;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailureRoutesTest {
  private final FailureRoutes routes = new FailureRoutes();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "-retry",
        "-retry-1000",
        ".retry.5m",
        "-dlt",
        ".DLT",
        "-mail-dlq",
        "_dead_letters",
        ".failed"
      })
  void theUsualNamesAreKnownWithoutBeingTold(String suffix) {
    assertThat(routes.leads("orders", "orders" + suffix, false)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "lines",
        "lines-dlt",
        "orders.lines",
        "orders-v2",
        "orders-dlt.lines",
        "orders-deadlines"
      })
  void otherTopicsOnlyInheritHeaders(String topic) {
    assertThat(routes.leads("orders", topic, false)).isFalse();
  }

  @Test
  void aRetryTopicGetsOnlyTheRecordsOfItsOwnMainTopic() {
    routes.add(List.of("lines", "second-try"));
    routes.add(List.of("second-try", "bin"));

    assertThat(routes.leads("lines", "bin", false)).isTrue();
    assertThat(routes.leads("orders", "lines", true)).isFalse();
    assertThat(routes.leads("orders", "second-try", true)).isFalse();
    assertThat(routes.leads("orders", "set-up-before-the-agent", true)).isTrue();
  }
}
