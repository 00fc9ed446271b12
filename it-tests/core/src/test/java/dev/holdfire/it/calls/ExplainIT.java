package dev.holdfire.it.calls;

import static dev.holdfire.Outcome.APPLIED;
import static dev.holdfire.Outcome.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.holdfire.Holdfire;
import dev.holdfire.KeyReuseException;
import dev.holdfire.Mutating;
import dev.holdfire.WriteReport;
import dev.holdfire.it.harness.ForkedTest;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;

class ExplainIT extends TicketCase {
  @Mutating
  String order(List<String> lines, int quantity, String note) {
    return create(lines.get(0)) + find(note) + lose(() -> upsert(note)) + failToConfirm();
  }

  @ForkedTest
  void aToolsErrorListsItsWrite() {
    Throwable error = lose(() -> create(title));
    assertThat(Holdfire.explain(error)).singleElement().satisfies(this::assertIsTheLostWrite);
  }

  @ForkedTest
  void aRefusalListsTheEarlierWriteOnce() {
    lose(() -> create(title));
    assertThat(Holdfire.explain(refused(() -> create(title))))
        .singleElement()
        .satisfies(this::assertIsTheLostWrite);
  }

  @ForkedTest
  void aWrappedErrorIsExplainedOnAnotherThread() {
    far.losingAnswers(1);
    Throwable error = thrown(CompletionException.class, onAnotherThread(() -> create(title))::join);
    assertThat(Holdfire.explain(new IllegalStateException(error)))
        .singleElement()
        .satisfies(this::assertIsTheLostWrite);
  }

  @ForkedTest
  void nestedWritesAreListedAsTheyBeganWithoutTheReads() {
    List<String> lines = new ArrayList<>(List.of(title));
    List<WriteReport> writes =
        Holdfire.explain(thrown(IllegalStateException.class, () -> order(lines, 2, key)));

    assertThat(writes)
        .extracting(WriteReport::tool, WriteReport::outcome, WriteReport::errorClass)
        .containsExactly(
            tuple("order", UNKNOWN, IllegalStateException.class.getName()),
            tuple("create", APPLIED, null),
            tuple("upsert", UNKNOWN, UncheckedIOException.class.getName()));
    assertThat(writes.get(0).arguments()).containsExactly(lines, 2, key).first().isSameAs(lines);
  }

  @ForkedTest
  void aRunningWriteIsListedAsUnknown() {
    Running first = start(() -> create(title));
    Throwable refusal = refused(() -> create(title));
    assertThat(Holdfire.explain(refusal))
        .extracting(WriteReport::id, WriteReport::outcome)
        .containsExactly(tuple(firstId(), UNKNOWN));
    first.finish();
  }

  @ForkedTest
  void aReusedKeyDoesNotShowTheOtherCallersArguments() {
    createOnce(key, title);
    Throwable reuse = unsent(KeyReuseException.class, () -> createOnce(key, "other"));
    assertThat(Holdfire.explain(reuse).toString()).doesNotContain(title);
  }

  @ForkedTest
  void errorsWithNoWriteBehindThemListNothing() {
    lose(() -> create(title));
    Exception loop = new Exception();
    loop.initCause(new Exception(loop));

    assertThat(Holdfire.explain(lose(() -> find(title)))).isEmpty();
    assertThat(Holdfire.explain(loop)).isEmpty();
    assertThat(Holdfire.explain(null)).isEmpty();
  }

  private static String failToConfirm() {
    throw new IllegalStateException();
  }

  private void assertIsTheLostWrite(WriteReport write) {
    assertThat(write.tool()).isEqualTo("create");
    assertThat(write.id()).isEqualTo(firstId());
    assertThat(write.arguments()).containsExactly(title);
    assertThat(write.outcome()).isEqualTo(UNKNOWN);
    assertThat(write.items()).isEmpty();
    assertThat(write.errorClass()).isEqualTo(UncheckedIOException.class.getName());
  }
}
