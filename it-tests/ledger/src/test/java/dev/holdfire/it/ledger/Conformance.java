package dev.holdfire.it.ledger;

import static dev.holdfire.Outcome.APPLIED;
import static dev.holdfire.Outcome.NOT_APPLIED;
import static dev.holdfire.Outcome.PARTIAL;
import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.entry;

import dev.holdfire.Holdfire;
import dev.holdfire.IdempotencyKey;
import dev.holdfire.Incidental;
import dev.holdfire.Invocation;
import dev.holdfire.KeyReuseException;
import dev.holdfire.Mutating;
import dev.holdfire.NotAppliedException;
import dev.holdfire.ProbeResult;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.VersionConflictException;
import dev.holdfire.WriteReport;
import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.ForkSettings;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What every ledger must do, as one application sees it. */
abstract class Conformance implements ForkSettings {
  private static final String AWKWARD =
      "'; DROP TABLE holdfire_calls; --\0\n\"\\ \u00e9\uD83D\uDE00\uD800";
  private static final Executor NEW_THREAD = task -> new Thread(task).start();

  private final FarSide far = new FarSide();
  private final String key = unique();
  private final AtomicReference<ProbeResult> finding = new AtomicReference<>(ProbeResult.unknown());

  record Ticket(String text, Instant at, BigDecimal price, Optional<Long> parent) {}

  abstract String location();

  @Override
  public final String moreSettings() {
    return "probe.settle=0s,ledger=" + location();
  }

  @Mutating
  String write(String text, @Incidental Supplier<String> body) {
    return body.get();
  }

  @Mutating
  String keyed(@IdempotencyKey String key, String text, @Incidental Supplier<String> body) {
    return body.get();
  }

  @Mutating(idempotent = true)
  String idempotent(String text, @Incidental Supplier<String> body) {
    return body.get();
  }

  @Mutating(dedupe = "300ms")
  String deduped(String text) {
    return far.send(text);
  }

  @Mutating(probe = "find")
  String probed(String text) {
    return far.send(text);
  }

  ProbeResult find(String text) {
    return finding.get();
  }

  @Mutating
  Map<String, List<Ticket>> tickets(@IdempotencyKey String key) {
    return Map.of("open", List.of(ticket()));
  }

  @Mutating
  CompletableFuture<Ticket> later(@IdempotencyKey String key) {
    return CompletableFuture.supplyAsync(this::ticket);
  }

  @Mutating
  long count(@IdempotencyKey String key) {
    return far.send(key).length();
  }

  @Mutating
  void nothing(@IdempotencyKey String key) {
    far.send(key);
  }

  @Mutating
  Stream<String> stream(@IdempotencyKey String key) {
    return Stream.of(far.send(key));
  }

  @ForkedTest
  void aCallInDoubtIsHeldUntilItIsResolved() {
    Throwable lost = lose(() -> write(key, this::send));

    RepeatBlockedException refusal = refused(() -> write(key, this::send));
    assertThat(refusal).hasMessageContaining("UncheckedIOException").cause().isSameAs(lost);
    WriteReport report = Holdfire.explain(refusal).get(0);
    assertThat(report.arguments()).contains(key);
    assertThat(write(unique(), this::send)).isEqualTo("#2");

    assertThat(Holdfire.resolve(report.id(), NOT_APPLIED)).isTrue();
    assertThat(Holdfire.resolve(report.id(), APPLIED)).isFalse();
    assertThat(write(key, Conformance::attempt)).isEqualTo(report.id() + " 3");
  }

  @ForkedTest
  void aRepeatAfterAPlainSuccessIsANewCall() {
    assertThat(write(key, Conformance::attempt)).isNotEqualTo(write(key, Conformance::attempt));
  }

  @ForkedTest
  void aKeyReplaysItsResultAndIsBoundToItsArgumentsAndItsScope() {
    assertThat(keyed(key, "text", this::send)).isEqualTo("#1");
    assertThat(keyed(key, "text", this::send)).isEqualTo("#1");
    assertThatThrownBy(() -> keyed(key, "other", this::send)).isInstanceOf(KeyReuseException.class);
    try (Holdfire.Scope unused = Holdfire.scope(AWKWARD)) {
      assertThat(keyed(key, "other", this::send)).isEqualTo("#2");
    }
  }

  @ForkedTest
  void aVersionConflictReachesTheCallerAndFreesTheKey() {
    VersionConflictException conflict = new VersionConflictException(7, "closed");

    assertThatThrownBy(() -> keyed(key, "version 6", () -> fail(conflict))).isSameAs(conflict);

    assertThat(keyed(key, "version 7", this::send)).isEqualTo("#1");
  }

  @ForkedTest
  void aTwinIsRefusedWhileTheCallRunsAndAfterIt() {
    write(key, () -> refused(() -> write(key, this::send)).getMessage());

    assertThat(refused(() -> write(key, this::send))).hasMessageContaining("already applied");
  }

  @ForkedTest
  void aReplayEndsWithItsWindow() {
    deduped(key);

    Waits.until(() -> deduped(key).equals("#2"));
  }

  @ForkedTest
  void anIdempotentCallStaysInDoubtThoughALaterAttemptChangedNothing() {
    String id = Holdfire.explain(lose(() -> idempotent(key, this::send))).get(0).id();

    assertThatThrownBy(() -> idempotent(key, () -> fail(new NotAppliedException(attempt()))))
        .hasMessage(id + " 2");

    assertThat(Holdfire.resolve(id, APPLIED)).isTrue();
  }

  @ForkedTest
  void resultsComeBackAsTheirDeclaredTypes() {
    assertThat(tickets(key)).isEqualTo(tickets(key));
    assertThat(later(key).join()).isEqualTo(later(key).join());
    assertThat(count(key)).isEqualTo(count(key));
    nothing(key);
    nothing(key);
    assertThat(far.count()).isEqualTo(4);
    assertThat(keyed(key, "text", () -> null)).isNull();
    assertThat(keyed(key, "text", this::send)).isNull();
  }

  @ForkedTest
  void aResultThatCannotBeKeptIsAlreadyAppliedAndNotUsedUp() {
    assertThat(stream(key)).containsExactly("#1");

    assertThat(refused(() -> stream(key))).hasMessageContaining("already applied");
  }

  @ForkedTest
  void aProbeTurnsARefusalIntoTheResultOrOneMoreRun() {
    lose(() -> probed(key));
    refused(() -> probed(key));

    finding.set(ProbeResult.notApplied());
    lose(() -> probed(key));

    finding.set(ProbeResult.applied("found"));
    assertThat(probed(key)).isEqualTo("found");
    assertThat(far.count()).isEqualTo(2);
  }

  @ForkedTest
  void aPartialBatchNamesItsItemsAndOneThatWroteNothingMayRetry() {
    assertThatThrownBy(() -> write(key, () -> batch(List.of())))
        .isInstanceOf(NotAppliedException.class);
    assertThatThrownBy(() -> write(key, () -> batch(List.of("z", AWKWARD, "b", "a"))))
        .isInstanceOf(NotAppliedException.class);

    RepeatBlockedException refusal = refused(() -> write(key, this::send));

    assertThat(refusal).hasMessageContainingAll("Items applied (4): z, ", "not applied (1): bad.");
    WriteReport report = Holdfire.explain(refusal).get(0);
    assertThat(report.outcome()).isEqualTo(PARTIAL);
    assertThat(report.items())
        .containsExactly(
            entry("z", APPLIED),
            entry(AWKWARD, APPLIED),
            entry("b", APPLIED),
            entry("a", APPLIED),
            entry("bad", NOT_APPLIED));
  }

  @ForkedTest
  void resolvingACallSettlesTheDoubtsInsideIt() {
    Supplier<String> inner = () -> keyed(key, "inner", this::send);
    String outer = Holdfire.explain(lose(() -> write(key, inner))).get(0).id();

    assertThat(Holdfire.resolve(outer, NOT_APPLIED)).isTrue();

    assertThat(write(key, inner)).isEqualTo("#2");
  }

  @ForkedTest
  void aLaterRunOfARequestWritesOnlyWhatIsMissing() {
    assertThat(run(2)).containsExactly("#1", "#2");
    String third = Holdfire.explain(lose(() -> run(3))).get(0).id();
    refused(() -> run(3));

    Holdfire.resolve(third, NOT_APPLIED);

    assertThat(run(3)).containsExactly("#1", "#2", "#4");
    assertThat(run(3)).containsExactly("#1", "#2", "#4");
  }

  @ForkedTest
  void ofManyThreadsWithOneKeyOneRuns() {
    int keys = 20;
    CountDownLatch start = new CountDownLatch(1);
    Runnable racer =
        () -> {
          Waits.await(start);
          for (int i = 0; i < keys; i++) {
            String contested = key + i;
            Throwable error = catchThrowable(() -> keyed(contested, "", () -> far.send(contested)));
            assertThat(error == null || error instanceof RepeatBlockedException)
                .as("" + error)
                .isTrue();
          }
        };
    List<CompletableFuture<Void>> racers =
        IntStream.range(0, 16)
            .mapToObj(i -> CompletableFuture.runAsync(racer, NEW_THREAD))
            .toList();

    start.countDown();
    racers.forEach(CompletableFuture::join);

    assertThat(far.requests()).hasSize(keys).doesNotHaveDuplicates();
  }

  @ForkedTest
  void anInterruptBreaksNothingAndIsKept() {
    Runnable interrupted =
        () -> {
          Thread.currentThread().interrupt();
          assertThat(keyed(key, "text", this::send)).isEqualTo("#1");
          assertThat(keyed(key, "text", this::send)).isEqualTo("#1");
          assertThat(Thread.interrupted()).isTrue();
        };

    interrupted.run();
    CompletableFuture.runAsync(interrupted, Conformance::onVirtualThreadIfAny).join();
  }

  private List<String> run(int calls) {
    try (Holdfire.Scope unused = Holdfire.request(key)) {
      List<String> results = new ArrayList<>();
      while (results.size() < calls) {
        results.add(write(key, this::send));
      }
      return results;
    }
  }

  private String send() {
    return far.send(key);
  }

  private Ticket ticket() {
    return new Ticket(send() + AWKWARD, Instant.now(), new BigDecimal("10.50"), Optional.of(7L));
  }

  private Throwable lose(ThrowingCallable call) {
    far.losingAnswers(1);
    Throwable error = catchThrowable(call);
    assertThat(error).hasMessageContaining("was lost");
    return error;
  }

  private RepeatBlockedException refused(ThrowingCallable call) {
    int before = far.count();
    Throwable error = catchThrowable(call);
    assertThat(error).isInstanceOf(RepeatBlockedException.class);
    assertThat(far.count()).isEqualTo(before);
    return (RepeatBlockedException) error;
  }

  private static String batch(List<String> written) {
    written.forEach(id -> Invocation.current().item(id, APPLIED));
    Invocation.current().item("bad", NOT_APPLIED);
    throw new NotAppliedException("one record is bad");
  }

  private static String attempt() {
    return Invocation.current().id() + " " + Invocation.current().attempt();
  }

  private static String fail(RuntimeException error) {
    throw error;
  }

  private static void onVirtualThreadIfAny(Runnable task) {
    try {
      Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
    } catch (ReflectiveOperationException beforeJava21) {
      NEW_THREAD.execute(task);
    }
  }
}
