package dev.holdfire.agent.integration.host.transaction;

import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/** Notices the transactions that Holdfire cannot follow, so that the log can say so. */
public final class UnfollowedIntegration implements Integration {
  private static final String NARAYANA =
      "com.arjuna.ats.internal.jta.transaction.arjunacore.BaseTransaction";
  private static final String REACTIVE =
      "org.springframework.transaction.reactive.AbstractReactiveTransactionManager";

  @Override
  public IntegrationName name() {
    return IntegrationName.OTHER_TRANSACTIONS;
  }

  @Override
  public String library() {
    return "JTA or reactive transactions";
  }

  @Override
  public boolean isAuxiliary() {
    return true;
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(NARAYANA, named("begin"), UnfollowedAdvice.JtaBegins.class),
        new Hook.Around(NARAYANA, namedOneOf("commit", "rollback"), UnfollowedAdvice.JtaEnds.class),
        new Hook.Around(
            REACTIVE, named("getReactiveTransaction"), UnfollowedAdvice.Reactive.class));
  }
}
