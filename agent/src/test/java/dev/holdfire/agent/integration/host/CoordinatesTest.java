package dev.holdfire.agent.integration.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.integration.host.kafka.Coordinates;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CoordinatesTest {
  private static final Coordinates FAILED = new Coordinates("mail", "orders", 2, 70, 1000);

  @Test
  void theRequestIdNeverChanges() {
    assertThat(FAILED.requestId()).isEqualTo("kafka:orders:2:70:1000:mail");
  }

  @Test
  void aRequestIdCanBeReadBack() {
    Coordinates oddGroup = new Coordinates("a:b c", "orders", 0, 0, -1);

    assertThat(Coordinates.ofRequestId(oddGroup.requestId())).isEqualTo(oddGroup);
    assertThat(Coordinates.ofRequestId("kafka:orders:99999999999:0:0:mail")).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    // The own group and topic, whether retry topics set the listener up, and the request's.
    "mail-retry-0, orders-retry-0, true, mail, orders",
    "mail, orders-retry-0, true, mail, orders",
    "audit-retry-0, orders-retry-0, true, audit, orders",
    "mail-retry-0, second-try, true, mail, orders",
    "mail, orders, true, mail, orders",
    "audit, orders, true, audit, orders",
    "audit, orders-dlt, false, audit, orders",
    "mail, invoices, false, mail, invoices"
  })
  void aRecordIsTracedToItsFirstDelivery(
      String group, String topic, boolean isRetryListener, String ofGroup, String ofTopic) {
    Coordinates own = new Coordinates(group, topic, 0, 5, 2000);

    assertThat(own.tracedTo(FAILED, isRetryListener))
        .isEqualTo(ofTopic.equals("orders") ? new Coordinates(ofGroup, ofTopic, 2, 70, 1000) : own);
  }
}
