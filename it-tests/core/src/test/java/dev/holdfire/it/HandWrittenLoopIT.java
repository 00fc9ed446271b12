package dev.holdfire.it;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Mutating;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.ForkedTest;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

class HandWrittenLoopIT {
  private final FarSide tickets = new FarSide();

  @Mutating
  String createTicket(String title) {
    return tickets.send(title);
  }

  @ForkedTest(bothWays = true)
  void aLostAnswerMakesOneTicket() {
    tickets.losingAnswers(3);
    String title = unique();
    List<Class<?>> errors = new ArrayList<>();

    for (int attempt = 0; attempt < 3; attempt++) {
      try {
        createTicket(title);
      } catch (RuntimeException e) {
        errors.add(e.getClass());
      }
    }

    assertThat(tickets.count()).isEqualTo(guarded() ? 1 : 3);
    Class<?> later = guarded() ? RepeatBlockedException.class : UncheckedIOException.class;
    assertThat(errors).containsExactly(UncheckedIOException.class, later, later);
    tickets.losingAnswers(0);
    assertThat(createTicket(unique())).isEqualTo(guarded() ? "#2" : "#4");
  }
}
