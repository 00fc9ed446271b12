package dev.holdfire.demo.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the packaged demo with the packaged agent. */
class DemoIT {
  @TempDir Path scratch;

  @Test
  void showsDuplicatesWithoutTheAgentAndNoneWithIt() throws Exception {
    // If these reached the application, they would turn off the agent and its export.
    Map<String, String> usersOwnSettings =
        Map.of("HOLDFIRE_MODE", "off", "OTEL_SDK_DISABLED", "true");

    Command demo = demo(usersOwnSettings).exitedWith(0);

    assertThat(demo.out())
        .containsPattern("Spring Retry repeats a write +3 tickets +1 ticket\\R")
        .containsPattern("worker both retry +4 emails +1 email\\R")
        .containsPattern("model asks again after an error +2 tickets +1 ticket\\R")
        .containsPattern("flaky read recovers on its third try +3 reads +3 reads\\R")
        .containsPattern("dead read +9 reads +3 reads\\R")
        .containsPattern("(?s)it was told:.*createTicket.*may\\s+have")
        .containsPattern(
            "- execute_tool sendEmail +1, ran, unknown +(\\S{36})\\R"
                + ".*- holdfire.retry_stopped +stopped \\S+ +\\1\\R"
                + ".*- execute_tool sendEmail +2, refused.* \\1\\R")
        .contains("PASSED");
    assertThat(demo.out().lines())
        .allSatisfy(line -> assertThat(line).hasSizeLessThanOrEqualTo(100));
    assertThat(demo.err()).isEmpty();
  }

  @Test
  void failsWhenTheAgentIsOff() throws Exception {
    assertThat(demo(Map.of(), "mode=off").exitedWith(1).out())
        .contains("2 duplicate tickets", "3 duplicate emails", "passed the cap", "No spans arrived")
        .doesNotContain("PASSED");
  }

  @Test
  void failsWhenReadsLoseTheirRetries() throws Exception {
    assertThat(demo(Map.of(), "max-attempts=2").exitedWith(1).out())
        .contains("the read did not recover", "stopped short of the cap")
        .doesNotContain("duplicate ticket", "duplicate email");
  }

  @Test
  void failsWithTheOutputOfARunThatCrashes() throws Exception {
    assertThat(demo(Map.of(), "mode=sideways").exitedWith(1).err())
        .contains("The run with Holdfire exited with", "sideways");
  }

  @Test
  void answersAnUnknownArgumentWithTheUsage() throws Exception {
    assertThat(demo(Map.of(), "--loud").exitedWith(2).err()).contains("--loud", "Usage:");
  }

  private Command demo(Map<String, String> environment, String... arguments) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-Dsun.misc.unsafe.memory.access=allow");
    command.add("-Ddemo.agent=" + System.getProperty("demo.agent"));
    command.addAll(List.of("-jar", System.getProperty("demo.jar")));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().keySet().removeIf(name -> name.matches(".*JAVA_.*OPTIONS"));
    builder.environment().putAll(environment);
    return Command.run(builder, scratch);
  }
}
