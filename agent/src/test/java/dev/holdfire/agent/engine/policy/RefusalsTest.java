package dev.holdfire.agent.engine.policy;

import static dev.holdfire.agent.engine.policy.Samples.WRITE;
import static dev.holdfire.agent.engine.policy.Samples.keyed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.ledger.Entry;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A refusal never invites a duplicate. */
class RefusalsTest {
  @ParameterizedTest
  @EnumSource(
      value = Decision.class,
      mode = EnumSource.Mode.MATCH_ALL,
      names = "REFUSE_(?!APPLIED).*")
  void whileTheEarlierCallIsInDoubtEveryRefusalSaysSo(Decision decision) {
    Entry held = keyed(Outcome.UNKNOWN);
    boolean isItsAttempt =
        decision == Decision.REFUSE_RUNNING || decision == Decision.REFUSE_IN_DOUBT;

    Refusal refusal = refusal(isItsAttempt ? held.id() : UUID.randomUUID(), decision, held);

    assertThat(refusal.message())
        .contains("may have happened", held.id().toString())
        .doesNotContain("fresh key", "Try again later");
    assertThat(refusal.invocation()).isEqualTo(held.id());
  }

  @Test
  void aFreshKeyIsSuggestedOnceTheEarlierCallIsSettled() {
    Refusal refusal = refusal(UUID.randomUUID(), Decision.REFUSE_KEY_REUSE, keyed(Outcome.APPLIED));

    assertThat(refusal.message()).contains("fresh key").doesNotContain("may have happened");
  }

  private static Refusal refusal(UUID id, Decision decision, Entry earlier) {
    return Refusals.of(
        new Refusals.Facts(
            Attempt.first(WRITE, id, decision),
            earlier,
            true,
            null,
            new Mismatches.Mismatch(true, null),
            false,
            null,
            null));
  }
}
