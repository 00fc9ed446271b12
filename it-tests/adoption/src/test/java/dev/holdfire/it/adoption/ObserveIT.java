package dev.holdfire.it.adoption;

import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.it.harness.ForkedTest;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.retry.support.RetryTemplate;

/** Each test expects the same with the agent observing as without it. */
class ObserveIT extends RuleCase {
  private static final String TOOLS = "dev.holdfire.it.adoption.ObserveIT$Tools";
  private static final String OBSERVE =
      ("mode=observe,mutating=" + TOOLS + ",read-only=" + TOOLS + "#find,")
          + "tool.keyed.key=0,tool.keyed.dedupe=1h,tool.upsert.idempotent=true";

  /** A folder that cannot exist, since it would lie under a file. */
  private static final String WITHOUT_LEDGER = OBSERVE + ",ledger=sqlite:pom.xml/ledger.db";

  private final Tools tools = new Tools();
  private final RetryTemplate retry = RetryTemplate.builder().maxAttempts(4).noBackoff().build();

  @ForkedTest(bothWays = true, settings = OBSERVE)
  void retriesRunTheirWholeCourse() {
    assertThat(runs(row -> retry.execute(context -> tools.write(row)))).isEqualTo(20);
    assertThat(runs(row -> retry.execute(context -> tools.find(row)))).isEqualTo(20);
    assertThat(runs(row -> retry.execute(context -> tools.upsert(row)))).isEqualTo(20);
    assertThat(runs(row -> tools.around(() -> retry.execute(context -> send(row))))).isEqualTo(20);
  }

  @ForkedTest(bothWays = true, settings = OBSERVE)
  void nothingIsReplayedAndAKeyMayBeReused() {
    String key = unique();

    assertThat(tools.keyed(key, "a")).isEqualTo(1);
    assertThat(tools.keyed(key, "a")).isEqualTo(2);
    assertThat(tools.keyed(key, "b")).isEqualTo(3);
  }

  @ForkedTest(bothWays = true, settings = OBSERVE)
  void anErrorArrivesAsItWasThrown() {
    for (int i = 0; i < 2; i++) {
      Throwable error = catchThrowable(() -> tools.write("same"));

      assertThat(error).hasMessageContaining("was lost").hasNoSuppressedExceptions();
      assertThat(error.getStackTrace()).noneMatch(frame -> frame.toString().contains("agent"));
    }
  }

  @ForkedTest(bothWays = true, settings = OBSERVE)
  void aTwinRunsAndEachCallerGetsTheToolsOwnFuture() {
    String order = unique();
    CompletableFuture<String> first = tools.later(order);
    assertThat(first).isSameAs(tools.last);

    CompletableFuture<String> twin = tools.later(order);
    assertThat(twin).isSameAs(tools.last).isNotSameAs(first).isNotDone();
    twin.complete("twin");
    assertThat(first).isNotDone();
    first.complete("first");
  }

  @ForkedTest(bothWays = true, settings = OBSERVE)
  void aSynchronizedWriteHoldsItsMonitor() {
    assertThat(tools.holdsMonitor()).isTrue();
    assertThat(Thread.holdsLock(tools)).isFalse();
  }

  @ForkedTest(bothWays = true, settings = WITHOUT_LEDGER)
  void aLedgerThatIsAwayRefusesNothing() {
    assertThat(tools.keyed(unique(), "a")).isEqualTo(1);
    assertThat(runs(tools::write)).isEqualTo(AS_NO_TOOL);
  }

  static class Tools {
    private final AtomicInteger calls = new AtomicInteger();
    private CompletableFuture<String> last;

    public String write(String row) {
      return send(row);
    }

    public String find(String row) {
      return send(row);
    }

    public String upsert(String row) {
      return send(row);
    }

    public void around(Runnable body) {
      body.run();
    }

    public int keyed(String key, String row) {
      return calls.incrementAndGet();
    }

    public CompletableFuture<String> later(String order) {
      last = new CompletableFuture<>();
      return last;
    }

    public synchronized boolean holdsMonitor() {
      return Thread.holdsLock(this);
    }
  }
}
