package dev.holdfire.it.calls;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Incidental;
import dev.holdfire.KeyReuseException;
import dev.holdfire.Mutating;
import dev.holdfire.it.harness.ForkedTest;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletionException;

class KeyIT extends TicketCase {
  @Mutating
  void close(@IdempotencyKey Object key, String title) {
    send(title);
  }

  @Mutating
  String answerNothing(@IdempotencyKey String key) {
    send(key);
    return null;
  }

  @Mutating
  String comment(String title, @Incidental String text, @IdempotencyKey String key) {
    return send(title + text);
  }

  @ForkedTest(bothWays = true)
  void aKeyedSuccessIsReplayed() {
    createOnce(key, title);
    assertThat(createOnce(key, title)).isEqualTo(guarded() ? "#1" : "#2");
    assertThat(far.count()).isEqualTo(guarded() ? 1 : 2);
    runs(() -> createOnce(unique(), title));
  }

  @ForkedTest
  void nullAndVoidAreReplayedToo() {
    for (int i = 0; i < 5; i++) {
      assertThat(answerNothing(key)).isNull();
      close(key, title);
    }
    assertThat(far.requests()).containsExactly(key, title);
  }

  @ForkedTest
  void theToolSeesTheCallersKey() {
    UUID uuid = UUID.randomUUID();
    createOnce(key, title);
    close(uuid, title);
    close(uuid.getLeastSignificantBits(), title);
    assertThat(seen)
        .extracting(Seen::key)
        .containsExactly(key, uuid.toString(), Long.toString(uuid.getLeastSignificantBits()));
  }

  @ForkedTest
  void anObjectIsAKeyByItsFields() {
    record Slot(String queue, int offset) {}
    close(new Slot(key, 1), title);
    close(new Slot(key, 1), title);
    assertThat(far.count()).isEqualTo(1);
    runs(() -> close(new Slot(key, 2), title));
  }

  @ForkedTest
  void aPresentOptionalIsAKey() {
    close(Optional.of(key), title);
    close(Optional.of(key), title);
    assertThat(far.count()).isEqualTo(1);
  }

  @ForkedTest
  void nullBlankAndEmptyAreNoKey() {
    for (Object none : Arrays.asList(null, "", " \t", Optional.empty())) {
      assertWrite(title -> close(none, title));
    }
  }

  @ForkedTest
  void aFreshKeyIsANewCallEvenWhileAnEqualOneIsInDoubt() {
    lose(() -> createOnce(key, title));
    refused(() -> createOnce(key, title));
    runs(() -> createOnce(unique(), title));
  }

  @ForkedTest
  void aKeyWithOtherArgumentsSeesNoResultAndSpoilsNothing() {
    createOnce(key, title);
    assertThat(reused()).hasMessageNotContaining("#1").hasMessageNotContaining(title);
    assertThat(createOnce(key, title)).isEqualTo("#1");
  }

  @ForkedTest
  void aKeyIsBoundWhileItsCallIsRunningOrInDoubt() {
    Running first =
        start(
            () -> createOnce(key, title),
            () -> {
              throw new IllegalStateException();
            });
    reused();
    thrown(CompletionException.class, first::finish);
    reused();
    refused(() -> createOnce(key, title));
  }

  @ForkedTest
  void notAppliedReleasesTheKeyForCorrectedArguments() {
    reject(() -> createOnce(key, "misspelt"));
    assertThat(createOnce(key, title)).isEqualTo("#2");
    assertThat(createOnce(key, title)).isEqualTo("#2");
    unsent(KeyReuseException.class, () -> createOnce(key, "misspelt"));
  }

  @ForkedTest
  void incidentalArgumentsAreNotBoundToTheKey() {
    comment(title, "first wording", key);
    assertThat(comment(title, "second wording", key)).isEqualTo("#1");
  }

  @ForkedTest
  void eachToolHasItsOwnKeys() {
    createOnce(key, title);
    runs(() -> close(key, title));
    runs(() -> comment(unique(), "", key));
  }

  private KeyReuseException reused() {
    return unsent(KeyReuseException.class, () -> createOnce(key, unique()));
  }
}
