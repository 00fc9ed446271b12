package dev.holdfire.agent.engine;

import static dev.holdfire.agent.engine.Bench.LOSES_ANSWER;
import static dev.holdfire.agent.engine.Bench.SUCCEEDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Outcome;
import dev.holdfire.ProbeResult;
import dev.holdfire.agent.CapturedLog;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Tool;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BackgroundProbesTest {
  private static final Duration PERIOD = Duration.ofSeconds(30);

  @RegisterExtension final CapturedLog log = new CapturedLog();
  private final Bench bench = new Bench("probe.every=30s,probe.settle=45s");
  private final Tool pay = probed("pay").build();
  private final List<Object> asked = new CopyOnWriteArrayList<>();
  private final CompletableFuture<ProbeResult> hanging = new CompletableFuture<>();

  BackgroundProbesTest() {
    bench.probe =
        arguments -> {
          asked.add(arguments[0]);
          return bench.probeAnswer;
        };
  }

  @AfterEach
  void endProbes() {
    hanging.complete(ProbeResult.unknown());
    until(BackgroundProbesTest::isIdle);
  }

  @Test
  void aWriteThatIsFoundIsReplayedToItsNextRepeatAlone() {
    bench.call(pay, LOSES_ANSWER, "order");
    UUID lost = bench.last().id();
    bench.probeAnswer = ProbeResult.applied("found");

    roundAfter(PERIOD.minusSeconds(1));
    assertThat(asked).isEmpty();
    roundAfter(Duration.ofSeconds(1));

    assertThat(bench.ledger.countInDoubt()).isZero();
    assertThat(log.text()).contains("settled invocation " + lost + " as APPLIED");
    assertThat(bench.call(pay, SUCCEEDS, "order")).isEqualTo(Decision.REPLAY);
    assertThat(bench.last().id()).isEqualTo(lost);
    assertThat(bench.call(pay, SUCCEEDS, "order")).isEqualTo(Decision.RUN_NEW);
    roundAfter(PERIOD);
    assertThat(asked).containsExactly("order");
  }

  @Test
  void notAppliedIsBelievedOnlyAfterTheSettleDelay() {
    bench.call(pay, LOSES_ANSWER, "order");
    bench.probeAnswer = ProbeResult.notApplied();

    roundAfter(PERIOD);
    assertThat(bench.ledger.countInDoubt()).isOne();
    roundAfter(PERIOD);

    assertThat(bench.call(pay, SUCCEEDS, "order")).isEqualTo(Decision.RUN_AGAIN);
    assertThat(asked).hasSize(2);
  }

  @Test
  void theProbeSeesTheCallsScopeIdAndKeyOnADaemon() {
    Runnable close = bench.engine.scope("acme");
    bench.call(probed("keyed").keyParameter(0).build(), LOSES_ANSWER, "key-1");
    close.run();
    bench.probe =
        arguments -> {
          Call call = bench.engine.currentCall();
          asked.addAll(
              List.of(call.scope(), call.id(), call.key(), Thread.currentThread().isDaemon()));
          return ProbeResult.unknown();
        };

    roundAfter(PERIOD);

    assertThat(asked).containsExactly("acme", bench.last().id(), "key-1", true);
  }

  @Test
  void callsThatAreSettledExpiredOrOnlyObservedAreNotProbed() {
    bench.call(pay, SUCCEEDS, "applied");
    bench.call(probed("observed").mode(Settings.Mode.OBSERVE).build(), LOSES_ANSWER, "observed");
    bench.call(pay, LOSES_ANSWER, "expired");
    bench.clock.advance(Duration.ofMinutes(11));
    bench.call(pay, LOSES_ANSWER, "resolved");
    bench.engine.resolve(bench.last().id().toString(), Outcome.NOT_APPLIED);
    bench.call(pay, LOSES_ANSWER, "open");

    roundAfter(PERIOD);

    assertThat(asked).containsExactly("open");
  }

  @Test
  void anArgumentThatTheApplicationHasReusedGivesNoVerdict() {
    List<String> cart = new ArrayList<>(List.of("tea"));
    bench.call(pay, LOSES_ANSWER, cart);
    cart.set(0, "jam");
    bench.probeAnswer = ProbeResult.notApplied();

    roundAfter(PERIOD.multipliedBy(2));

    assertThat(asked).isEmpty();
    assertThat(bench.ledger.countInDoubt()).isOne();
    assertThat(log.text()).contains("its arguments have been changed since");
  }

  @Test
  void probesThatHangHoldUpNeitherAnotherToolNorTheirOwnToolsOtherCalls() {
    Set<Object> hung = ConcurrentHashMap.newKeySet();
    bench.probe =
        arguments ->
            arguments[0].equals("quick") || !hung.add(arguments[0])
                ? ProbeResult.applied("found")
                : hanging.join();
    Tool flooded = probed("flooded").build();
    for (int i = 0; i < 100; i++) {
      bench.call(flooded, LOSES_ANSWER, i);
    }
    List.of("slow", "slower", "quick").forEach(order -> bench.call(pay, LOSES_ANSWER, order));
    bench.clock.advance(PERIOD);

    until(
        () -> {
          bench.engine.tidy();
          return hung.size() == 16 + 2 && log.text().contains("The probe of pay settled");
        });

    assertThat(bench.ledger.countInDoubt()).isEqualTo(100 + 2);
  }

  @Test
  void aFloodOfDoubtsKeepsToTheBudgetLeavesRoomForOtherToolsAndGivesItBack() {
    Tool flooded = probed("flooded").build();
    for (int i = 0; i < 200; i++) {
      bench.call(flooded, LOSES_ANSWER, i + "x".repeat(10_000));
    }
    bench.call(pay, LOSES_ANSWER, "order");

    roundAfter(PERIOD);
    assertThat(asked).contains("order").hasSizeBetween(10, (int) bench.budget.forQuotes() / 20_000);
    assertThat(log.text()).contains("there is no room left for its arguments");

    roundAfter(Duration.ofMinutes(11));
    asked.clear();
    bench.call(flooded, LOSES_ANSWER, "later" + "x".repeat(100_000));
    roundAfter(PERIOD);
    assertThat(asked).hasSize(1);
  }

  private Tool.Builder probed(String name) {
    return bench.tool(Tool.Kind.MUTATING).name(name).withProbe();
  }

  private void roundAfter(Duration time) {
    bench.clock.advance(time);
    bench.engine.tidy();
    until(BackgroundProbesTest::isIdle);
  }

  private static boolean isIdle() {
    return Thread.getAllStackTraces().keySet().stream()
        .noneMatch(thread -> thread.getName().equals("holdfire-probe"));
  }

  private static void until(BooleanSupplier condition) {
    long deadline = System.nanoTime() + SECONDS.toNanos(60);
    while (!condition.getAsBoolean()) {
      assertThat(deadline - System.nanoTime()).as("time left").isPositive();
      LockSupport.parkNanos(1_000_000);
    }
  }
}
