package dev.holdfire.agent.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LogTest {
  @Test
  void aFloodIsCutAndCountedWithoutHidingOtherTopics() {
    AtomicLong now = new AtomicLong();
    RateLimit limit = new RateLimit(now::get);

    long printed =
        LongStream.range(0, 100).filter(i -> limit.admit("flood") != RateLimit.DROP).count();

    assertThat(printed).isEqualTo(RateLimit.LINES);
    assertThat(limit.admit("other")).isZero();
    now.addAndGet(RateLimit.PERIOD);
    assertThat(limit.admit("flood")).isEqualTo(100 - RateLimit.LINES);
  }

  @Test
  void textCannotForgeALineOrDriveATerminal() {
    assertThat(Log.oneLine("a\nb\u001b[2J\u2028é and more", 9))
        .isEqualTo("a\\u000ab\\u001b[2J\\u2028é...");
  }
}
