package dev.holdfire.it.bounds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.RepeatBlockedException;
import java.util.List;
import java.util.stream.Stream;

/** Several heaps' worth of arguments, results and errors, in a few hundred records. */
final class LargeValues {
  private static final int CALLS = 200;

  private int writes;

  public static void main(String[] arguments) {
    LargeValues tools = new LargeValues();
    for (int round = 0; round < 2; round++) {
      for (int i = 0; i < CALLS; i++) {
        int key = i;
        Throwable notReplayed = catchThrowable(() -> tools.render(key));
        assertThat(
                notReplayed == null
                    || (round == 1 && notReplayed instanceof RepeatBlockedException))
            .as("%s", notReplayed)
            .isTrue();
        assertThat(catchThrowable(() -> tools.upload(key, Document.large())))
            .isInstanceOf(round == 0 ? Rejection.class : RepeatBlockedException.class);
      }
      assertThat(tools.writes).isEqualTo(2 * CALLS);
    }

    // With nothing else to charge for, the errors alone must be what is measured.
    for (int key = CALLS; key < 2 * CALLS; key++) {
      int fresh = key;
      assertThat(catchThrowable(() -> tools.upload(fresh, null))).isInstanceOf(Rejection.class);
    }
  }

  @Mutating
  Document render(@IdempotencyKey int key) {
    writes++;
    return Document.large();
  }

  @Mutating
  void upload(int key, @Incidental Document document) {
    writes++;
    throw new Rejection();
  }

  record Document(List<byte[]> pages) {
    static Document large() {
      return new Document(List.of(new byte[1 << 20]));
    }
  }

  static final class Rejection extends RuntimeException {
    final transient Document response =
        new Document(Stream.generate(() -> new byte[32 << 10]).limit(128).toList());
  }
}
