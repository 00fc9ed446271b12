package dev.holdfire.agent.engine.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class McpAnswersTest {
  @Test
  void aPatternIsFoundAnywhereInALongText() {
    Pattern pattern = Pattern.compile("out of stock");

    assertThat(McpAnswers.meansNotApplied(pattern, "x".repeat(1_000_000) + "out of stock"))
        .isTrue();
    assertThat(McpAnswers.meansNotApplied(pattern, "timed out")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"(.*a){20}b", ".*missing", "(a|b)*c"})
  void aSearchThatWouldNotEndFindsNothing(String pattern) {
    assertThat(McpAnswers.meansNotApplied(Pattern.compile(pattern), "a".repeat(1_000_000)))
        .isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "The call to pay (invocation 1) was not run again: an identical call was already applied",
        "Not found. The answer to this pay call was lost, so the action may have happened."
      })
  void whatHoldfireSaysOnTheFarSideIsNeverProof(String text) {
    assertThat(McpAnswers.meansNotApplied(Pattern.compile("(?i)not"), text)).isFalse();
    assertThat(McpAnswers.turnsAway(-32602, text)).isFalse();
  }
}
