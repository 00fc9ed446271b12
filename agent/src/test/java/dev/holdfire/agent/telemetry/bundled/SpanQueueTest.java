package dev.holdfire.agent.telemetry.bundled;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.telemetry.signal.Attribute;
import dev.holdfire.agent.telemetry.signal.SpanFields;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SpanQueueTest {
  private final AtomicInteger wakeUps = new AtomicInteger();
  private final SpanQueue queue = new SpanQueue(100_000, wakeUps::incrementAndGet);

  @Test
  void largeSpansAreDroppedSoonerAndThereIsRoomAgainOnceABatchIsTaken() {
    add(10, "x".repeat(10_000));
    assertThat(queue.size()).isEqualTo(4);
    assertThat(queue.takeDropped()).isEqualTo(6);

    assertThat(queue.takeBatch()).hasSize(2);
    add(3, "x".repeat(10_000));
    assertThat(queue.size()).isEqualTo(4);
    assertThat(queue.takeDropped()).isEqualTo(1);
  }

  @Test
  void theExporterIsWokenOnceForAFullBatchAndTheSetSizeHolds() {
    queue.batching = new Batching(3, Duration.ofDays(1), 5);

    add(2, "");
    assertThat(wakeUps).hasValue(0);
    add(8, "");
    assertThat(wakeUps).hasValue(1);
    assertThat(queue.size()).isEqualTo(5);
  }

  @Test
  void aFewLargeSpansAreAFullBatch() {
    add(1, "x".repeat(10_000));
    assertThat(wakeUps).hasValue(0);
    add(3, "x".repeat(10_000));
    assertThat(wakeUps).hasValue(1);
  }

  private void add(int count, String arguments) {
    for (int i = 0; i < count; i++) {
      SpanFields fields = new SpanFields(null);
      fields.set(Attribute.ARGUMENTS, arguments);
      new RecordedSpan(fields, null, queue).end();
    }
  }
}
