package dev.holdfire.agent.boot;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.CapturedLog;
import dev.holdfire.agent.config.Settings;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class UnmatchedReportTest {
  @RegisterExtension final CapturedLog log = new CapturedLog();

  @Test
  void aServiceThatRunsOnIsToldOnceAfterTwoMinutes() {
    Settings settings = Settings.read("mutating=tool:late,tool:never", new Properties(), Map.of());
    AtomicLong now = new AtomicLong();
    UnmatchedReport report = new UnmatchedReport(settings, now::get);

    now.set(SECONDS.toNanos(119));
    report.sayEarly();
    assertThat(log.text()).isEmpty();

    settings.tools().usage().noteNamedTool(List.of("late"));
    now.set(SECONDS.toNanos(120));
    report.sayEarly();
    report.sayEarly();
    assertThat(log.text()).hasLineCount(1).contains("tool:never", "so far");
  }
}
