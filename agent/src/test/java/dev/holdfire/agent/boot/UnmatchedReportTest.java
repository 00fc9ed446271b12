package dev.holdfire.agent.boot;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.CapturedLog;
import dev.holdfire.agent.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''                      | false | and no tool was found",
        "''                      | true  | so only annotations and frameworks make tools",
        "holdfire.mutating=      | true  | so only annotations and frameworks make tools",
        "holdfire.mode=observe   | false | and no tool was found",
        "holdfire.mutating=a.B#c | true  | The rule a.B#c",
      })
  void aFileWithNoRuleThatMatchesIsReported(
      String text, boolean hasTools, String said, @TempDir Path folder) throws IOException {
    assertThat(unmatched(text, hasTools, folder)).singleElement().asString().contains(said);
  }

  @Test
  void aFileThatOnlyTunesAnnotatedToolsIsNot(@TempDir Path folder) throws IOException {
    assertThat(unmatched("holdfire.window=1h", true, folder)).isEmpty();
  }

  private static List<String> unmatched(String text, boolean hasTools, Path folder)
      throws IOException {
    Path file = Files.writeString(folder.resolve("holdfire.properties"), text);
    Settings settings = Settings.read("config=" + file, new Properties(), Map.of());
    if (hasTools) {
      settings.tools().usage().noteSettingsOf(List.of("annotated"));
    }
    return settings.tools().usage().unmatched("in this run");
  }
}
