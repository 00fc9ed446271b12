package dev.holdfire.agent.ledger.sql;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class PostgresUrlTest {
  @Test
  void aPasswordThatHasSlippedIntoAnotherPartIsNeverSent() {
    for (String rest :
        new String[] {
          "127.0.0.1:1/app?sslmode=require;user=app;password=hunter2",
          "127.0.0.1:1/app;password=hunter2",
          "127.0.0.1:1/app?user=app?Password=hunter2",
          "127.0.0.1:1/app?user=app%26pwd%3Dhunter2",
          "127.0.0.1:1/app?connectTimeout=5,password=hunter2",
          "app:hunter2@127.0.0.1:1/app"
        }) {
      assertThatThrownBy(
              new PostgresUrl("jdbc:postgresql://" + rest, true)::connect, rest.replace("%", "%%"))
          .hasMessageContaining("the URL is malformed")
          .hasMessageNotContaining("hunter2");
    }
  }
}
