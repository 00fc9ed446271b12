package dev.holdfire.agent.integration.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.integration.host.transaction.CommitErrors;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommitErrorsTest {
  @ParameterizedTest
  @CsvSource({
    "40001, true", "40P01, true", "23505, true", "P0001, true",
    "40003, false", "08006, false", "57P01, false", ", false"
  })
  void onlyAnObjectionToTheWorkProvesARollback(String state, boolean isProof) {
    Throwable error = new IllegalStateException(new SQLException("commit", state));

    assertThat(CommitErrors.proveRollback(error)).isEqualTo(isProof);
  }

  @Test
  void anUnknownErrorProvesNothingEvenIfItsCausesFormACycle() {
    Throwable error = new IllegalStateException();
    error.initCause(new IllegalStateException(error));

    assertThat(CommitErrors.proveRollback(error)).isFalse();
  }
}
