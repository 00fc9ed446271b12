package dev.holdfire.agent.integration.host.transaction;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/**
 * After a failed statement PostgreSQL answers a commit by rolling back, and its driver reports no
 * error. An application that caught the statement's error believes that it has committed.
 */
public final class PostgresCommitIntegration implements Integration {
  @Override
  public IntegrationName name() {
    return IntegrationName.SPRING_TRANSACTIONS;
  }

  @Override
  public String library() {
    return "PostgreSQL JDBC";
  }

  @Override
  public boolean isAuxiliary() {
    return true;
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(
            "org.postgresql.jdbc.PgConnection", named("commit"), PostgresCommitAdvice.class));
  }
}
