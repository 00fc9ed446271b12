package dev.holdfire.it.calls;

import static dev.holdfire.Outcome.APPLIED;
import static dev.holdfire.Outcome.NOT_APPLIED;
import static dev.holdfire.Outcome.PARTIAL;
import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Holdfire;
import dev.holdfire.Invocation;
import dev.holdfire.Mutating;
import dev.holdfire.ProbeResult;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

class ModeIT extends TicketCase {
  private static final String OBSERVE = "mode=observe";

  private final AtomicInteger probes = new AtomicInteger();

  @Mutating(probe = "wasFiled")
  String file(String title) {
    return send(title);
  }

  ProbeResult wasFiled(String title) {
    probes.incrementAndGet();
    return ProbeResult.applied(title);
  }

  @ForkedTest(bothWays = true, settings = OBSERVE)
  void observingRefusesReplaysAndCapsNothing() {
    assertNothingIsGuarded();
    assertThat(Holdfire.isActive()).isEqualTo(guarded());
  }

  @ForkedTest(bothWays = true, settings = OBSERVE)
  void observingCallsNoProbe() {
    assertNoTool(this::file);
    assertThat(probes).hasValue(0);
  }

  @ForkedTest(settings = OBSERVE)
  void observingLogsWhatItWouldRefuse() {
    assertNoTool(this::observed);
    assertThat(Fork.log()).contains("observed").containsIgnoringCase("would");
  }

  @Mutating
  String observed(String title) {
    return send(title);
  }

  @ForkedTest(settings = "mode=off")
  void switchedOffTheAgentIsAsGoodAsAbsent() {
    assertNothingIsGuarded();
    assertThat(Holdfire.isActive()).isFalse();
    assertThat(Holdfire.explain(lose(() -> create(title)))).isEmpty();
    assertThat(Fork.log()).isEmpty();
  }

  @ForkedTest(bothWays = true)
  void withoutTheAgentTheApiIsInert() {
    nextRun(
        () -> {
          Invocation.current().item("row", APPLIED);
          Invocation.current().report(PARTIAL);
          throw new IllegalStateException();
        });
    Throwable error = thrown(IllegalStateException.class, () -> createOnce(key, title));

    assertThat(Holdfire.isActive()).isEqualTo(guarded());
    assertThat(seen.get(0).key()).isEqualTo(guarded() ? key : firstId());
    assertThat(Holdfire.explain(error)).hasSize(guarded() ? 1 : 0);
    assertThat(Holdfire.resolve(firstId(), APPLIED)).isEqualTo(guarded());
  }

  @ForkedTest(bothWays = true)
  void outsideAToolTheInvocationIsAnInertFirstAttempt() {
    lose(() -> create(title));
    Invocation outside = inRequest(key, Invocation::current);
    outside.report(NOT_APPLIED);

    assertThat(outside.id()).isEqualTo(outside.key()).isNotEqualTo(firstId());
    assertThat(outside.attempt()).isEqualTo(1);
    assertThat(outside.remaining()).hasSeconds(30);
    assertHeld(() -> create(title));
  }

  private void assertNothingIsGuarded() {
    assertNoTool(this::create);
    assertNoTool(this::find);
    assertNoTool(this::upsert);
    for (String argument : List.of(title, title, unique())) {
      runs(() -> createOnce(key, argument));
      runs(() -> inRequest(key, () -> create(argument)));
    }
    Running first = start(() -> create(title));
    runs(() -> create(title));
    first.finish();
    runs(() -> create(title));
  }
}
