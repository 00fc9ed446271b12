package dev.holdfire.it.bounds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each load gets a small heap and a ledger of its own. */
class MemoryIT {
  @Test
  @Tag("slow")
  void aFloodOfSuccessesAndThenAnOutageLoseNoCallInDoubt() throws Exception {
    assertSurvives(Outage.class, "128m");
  }

  @Test
  @Tag("slow")
  void aMillionScopesLeaveTheHeapFlat() throws Exception {
    assertSurvives(ManyScopes.class, "64m");
  }

  @Test
  void largeArgumentsResultsAndErrorsAreShedBeforeTheirRecords() throws Exception {
    assertSurvives(LargeValues.class, "64m");
  }

  @Test
  @Tag("slow")
  void aLongLivedThreadOrCallKeepsNoEndlessHistory() throws Exception {
    assertSurvives(LongLived.class, "32m");
  }

  @Test
  @Tag("slow")
  void threadsThatDigestALargeArgumentAtOnceAreNotRefused() throws Exception {
    assertSurvives(SharedArgument.class, "128m");
  }

  @Test
  @Tag("slow")
  void theDefaultBudgetRemembersAMillionKeysAndThenForgetsThoseOfTheBusyTool() throws Exception {
    assertSurvives(ManyKeys.class, "700m", "-Dkeys=1000000", "-Dbudget=64000000");
  }

  @Test
  void theSettingDecidesHowManyKeysAreRemembered() throws Exception {
    assertSurvives(
        ManyKeys.class, "700m", "-Dholdfire.memory=4MB", "-Dkeys=60000", "-Dbudget=4000000");
  }

  @Test
  @Tag("slow")
  void aLaterRunIsReplayedOrElseRefusedButNeverRepeated() throws Exception {
    assertSurvives(LargeRequests.class, "64m", "-Dholdfire.memory=6MB");
  }

  @Test
  @Tag("slow")
  void theFailureCountsOfAllThreadsStayWithinTheBudget() throws Exception {
    assertSurvives(FailingThreads.class, "64m", "-Dholdfire.budget=1h");
  }

  private static void assertSurvives(Class<?> load, String heap, String... options)
      throws Exception {
    Jvm.Result run =
        Jvm.on(Jdk.current())
            .withAgent()
            .options("-Xmx" + heap, "-XX:+ExitOnOutOfMemoryError")
            // The collector would otherwise leave some garbage in place, which counts as used.
            .options("-XX:MarkSweepDeadRatio=0")
            .options(options)
            .run(load);
    assertThat(run.exitCode()).as("%s%n%s", run.out(), run.err()).isZero();
  }
}
