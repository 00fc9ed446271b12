package dev.holdfire.it.calls;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Mutating;
import dev.holdfire.RetryLimitException;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;

class OptionsIT extends TicketCase {
  @Mutating(dedupe = "10m")
  String page(String title) {
    return send(title);
  }

  @Mutating(dedupe = "PT0.001S")
  String pageOften(String title) {
    return send(title);
  }

  @Mutating(matchArguments = false)
  String append(@IdempotencyKey String key, String line) {
    return send(line);
  }

  @Mutating(idempotent = true)
  String upsertOnce(@IdempotencyKey String key, String title) {
    return send(title);
  }

  @ForkedTest(bothWays = true)
  void dedupeReplaysAnIdenticalCall() {
    page(title);
    assertThat(page(title)).isEqualTo(guarded() ? "#1" : "#2");
    runs(() -> page(unique()));
  }

  @ForkedTest
  void dedupeHoldsACallInDoubtAndRetriesOneNotApplied() {
    reject(() -> page(title));
    lose(() -> page(title));
    refused(() -> page(title));
  }

  @ForkedTest
  void aShortDedupeEndsButDoesNotShortenTheHold() {
    lose(() -> pageOften(key));
    pageOften(title);
    Waits.until(() -> pageOften(title).equals("#3"));
    refused(() -> pageOften(key));
  }

  @ForkedTest
  void anIdempotentWriteRunsAgainWithOneKey() {
    lose(() -> upsert(title));
    lose(() -> upsert(title));
    assertThat(onAnotherThread(() -> upsert(title)).join()).isEqualTo("#3");
    assertOneInvocation(1, 2, 3);
    assertThat(seen).extracting(Seen::key).containsOnly(firstId());
  }

  @ForkedTest
  void anIdempotentWriteKeepsItsKeyPastTheCap() {
    for (int i = 0; i < 3; i++) {
      lose(() -> upsert(title));
    }
    unsent(RetryLimitException.class, () -> upsert(title));
    runs(() -> onAnotherThread(() -> upsert(title)).join());
    assertThat(seen).extracting(Seen::key).containsOnly(firstId());
  }

  @ForkedTest
  void anIdempotentWriteAfterASuccessGetsANewKey() {
    upsert(title);
    upsert(title);
    assertThat(seen).extracting(Seen::key).hasSize(2).doesNotHaveDuplicates();
  }

  @ForkedTest
  void anIdempotentWriteWithTheCallersKeyRunsAgainAndIsThenReplayed() {
    lose(() -> upsertOnce(key, title));
    upsertOnce(key, title);
    assertThat(upsertOnce(key, title)).isEqualTo("#2");
    assertThat(seen).extracting(Seen::key).containsExactly(key, key);
  }

  @ForkedTest
  void aRejectedRetryDoesNotReleaseAKeyWhoseFirstAttemptIsInDoubt() {
    lose(() -> upsertOnce(key, title));
    reject(() -> upsertOnce(key, title));
    upsertOnce(key, title);
    assertOneInvocation(1, 2, 3);
  }

  @ForkedTest
  void aTwinOfARunningIdempotentWriteIsRefused() {
    Running first = start(() -> upsert(title));
    refused(() -> upsert(title));
    assertThat(first.finish()).isEqualTo("#1");
  }

  @ForkedTest
  void withoutMatchArgumentsEqualCallsAreStrangers() {
    assertNoTool(line -> append(null, line));
    Running first = start(() -> append(null, title));
    runs(() -> append(null, title));
    assertThat(first.finish()).isEqualTo("#6");
  }

  @ForkedTest
  void withoutMatchArgumentsKeysStillCount() {
    append(key, title);
    assertThat(append(key, title)).isEqualTo("#1");
    lose(() -> append(title, title));
    refused(() -> append(title, title));
  }
}
