package dev.holdfire.agent.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.heap.AgentThreads;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class LogQueueTest {
  private static final Duration LONG = Duration.ofMinutes(1);

  private final ByteArrayOutputStream written = new ByteArrayOutputStream();
  private final PrintStream stream = new PrintStream(written, true, UTF_8);
  private final LogQueue queue = new LogQueue(6, dropped -> dropped + " dropped");
  private final Thread writer = AgentThreads.create("log", queue::writeForEver);

  @Test
  void linesThatDoNotFitAreCountedInTheirPlace() throws InterruptedException {
    List.of("one", "two", "three", "four").forEach(line -> queue.add(stream, line));
    writer.start();
    assertThat(queue.flush(LONG)).isTrue();
    queue.add(stream, "five");
    assertThat(queue.flush(LONG)).isTrue();

    assertThat(written.toString(UTF_8).lines()).containsExactly("one", "two", "2 dropped", "five");
  }

  @Test
  void aFlushGivesUpWhileNothingIsWritten() throws InterruptedException {
    queue.add(stream, "one");

    assertThat(queue.flush(Duration.ofMillis(1))).isFalse();
  }

  @Test
  void theWriterOutlivesAnInterruptAndABrokenStream() throws InterruptedException {
    PrintStream broken =
        new PrintStream(written, true, UTF_8) {
          @Override
          public void println(String line) {
            throw new NoClassDefFoundError("an undeployed logger");
          }
        };
    writer.start();
    writer.interrupt();
    queue.add(broken, "one");
    queue.add(stream, "two");

    assertThat(queue.flush(LONG)).isTrue();
    assertThat(written.toString(UTF_8).lines()).containsExactly("two");
  }
}
