package dev.holdfire.it.telemetry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.OnEachJdk;
import dev.holdfire.it.harness.Waits;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** The agent's log on standard error. */
class LogIT {
  static final String LINE =
      "\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{3}Z holdfire (INFO|WARN|ERROR) \\P{Cc}+";

  @OnEachJdk
  void everyLineHasATimestampAndALevelWhateverAToolIsCalled(Jdk jdk) throws Exception {
    Jvm.Result result = Told.byDefault(jdk).result();

    assertThat(result.err().lines())
        .allMatch(line -> line.matches(LINE))
        .anyMatch(line -> line.contains("forged line"));
    assertThat(result.out()).isEqualTo(Told.GUARDED);
  }

  @OnEachJdk
  void failuresRefusalsReplaysAndStopsAreLoggedWithTheirInvocationId(Jdk jdk) throws Exception {
    Told told = Told.byDefault(jdk);

    assertThat(linesAbout(told, "create_ticket", 0))
        .hasSizeGreaterThanOrEqualTo(2)
        .allMatch(line -> line.contains("create_ticket"))
        .anyMatch(line -> line.contains(" WARN "));
    assertThat(linesAbout(told, "lookUp", 0)).isNotEmpty();
    assertThat(linesAbout(told, "charge", 1)).isNotEmpty();
    assertThat(linesAbout(told, "sendEmail", 1)).isEmpty();
    assertThat(linesAbout(told, "viaSpring", 0)).anyMatch(line -> line.contains("spring-retry"));
    assertThat(linesAbout(told, "viaResilience4j", 0))
        .anyMatch(line -> line.contains("resilience4j"));
    assertThat(linesAbout(told, "succeedInRetry", 0)).isEmpty();
  }

  @OnEachJdk
  void noArgumentOrErrorTextIsLogged(Jdk jdk) throws Exception {
    assertThat(Told.byDefault(jdk).result().err()).isNotEmpty().doesNotContain(Stories.SECRET);
  }

  @Test
  void aRunWithoutFailuresLogsOneLineInUtc() throws Exception {
    Instant before = Instant.now().minusSeconds(1);

    Jvm.Result result =
        Jvm.on(Jdk.current())
            .withAgent()
            .options("-Duser.timezone=Asia/Tokyo", "-Duser.language=ar", "-Duser.country=EG")
            .run(Calls.class, "100", "return")
            .succeeded();

    assertThat(result.err().lines()).singleElement().asString().matches(LINE).contains(" INFO ");
    assertThat(Instant.parse(result.err().substring(0, result.err().indexOf(' '))))
        .isBetween(before, Instant.now());
  }

  @Test
  void anOutageDoesNotFloodTheLog() throws Exception {
    Jvm.Result result =
        Jvm.on(Jdk.current()).withAgent().run(Calls.class, "10000", "fail").succeeded();

    assertThat(result.out()).isEqualTo("0 returned");
    assertThat(result.err().lines().count()).isBetween(2L, 1000L);
  }

  @ForkedTest(settings = "debug=true")
  void aLegitimateRepeatIsLoggedWithDebug() {
    Calls.write(1, false);
    Calls.write(1, false);

    assertThat(Fork.log()).containsOnlyOnce("repeat_of=");
  }

  @Test
  void aStandardErrorThatNobodyReadsHoldsUpNeitherCallsNorTheExit() throws Exception {
    Process process = Jvm.on(Jdk.current()).withAgent().start(UnreadError.class);
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
      assertThat(process.inputReader(UTF_8).readLine()).isEqualTo("0 returned");
    } finally {
      process.destroyForcibly();
    }
  }

  @Test
  void linesFromTheApplicationsShutdownHooksAppearInOrder() throws Exception {
    Jvm.Result result = Jvm.on(Jdk.current()).withAgent().run(FailsAtExit.class).succeeded();

    assertThat(result.err())
        .containsSubsequence("started", "attempt 1 failed", "attempt 2 refused");
  }

  /** Fills standard error, and then makes calls that are logged. */
  static final class UnreadError {
    private UnreadError() {}

    public static void main(String[] arguments) {
      CountDownLatch holdsTheStream = new CountDownLatch(1);
      Thread filler =
          new Thread(
              () -> {
                synchronized (System.err) {
                  holdsTheStream.countDown();
                  System.err.print("x".repeat(4_000_000));
                }
              });
      filler.setDaemon(true);
      filler.start();
      Waits.await(holdsTheStream);
      Calls.main(new String[] {"100", "fail"});
    }
  }

  static final class FailsAtExit {
    private FailsAtExit() {}

    public static void main(String[] arguments) {
      Runnable failTwice =
          () -> {
            Calls.main(new String[] {"1", "fail"});
            Calls.main(new String[] {"1", "fail"});
          };
      Runtime.getRuntime().addShutdownHook(new Thread(failTwice));
    }
  }

  private static List<String> linesAbout(Told told, String tool, int attempt) {
    String id = (String) told.attemptsAt(tool).get(attempt).id();
    return told.result().err().lines().filter(line -> line.contains(id)).toList();
  }
}
