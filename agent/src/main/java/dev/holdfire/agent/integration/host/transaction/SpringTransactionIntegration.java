package dev.holdfire.agent.integration.host.transaction;

import static dev.holdfire.agent.weave.hook.Hook.When.BEFORE;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/**
 * The base class of Spring's transaction managers, which is under {@code @Transactional} and {@code
 * TransactionTemplate} alike. A {@code TransactionSynchronization} would not do: managers can turn
 * those off, and they are told "rolled back" after a commit whose answer was lost.
 */
public final class SpringTransactionIntegration implements Integration {
  private static final String SUPPORT = "org.springframework.transaction.support.";
  private static final String MANAGER = SUPPORT + "AbstractPlatformTransactionManager";
  private static final String STATUS = SUPPORT + "AbstractTransactionStatus";

  @Override
  public IntegrationName name() {
    return IntegrationName.SPRING_TRANSACTIONS;
  }

  @Override
  public String library() {
    return "Spring transactions";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(MANAGER, named("getTransaction"), ManagerAdvice.Begin.class),
        new Hook.Around(MANAGER, named("handleExistingTransaction"), ManagerAdvice.Existing.class),
        new Hook.AtCall(
            MANAGER, named("processCommit"), BEFORE, "doCommit", ManagerAdvice.class, "commits"),
        new Hook.Around(MANAGER, named("triggerAfterCommit"), ManagerAdvice.Committed.class),
        new Hook.Around(MANAGER, named("triggerAfterCompletion"), ManagerAdvice.Completed.class),
        new Hook.Around(
            MANAGER, namedOneOf("processCommit", "processRollback"), ManagerAdvice.End.class),
        new Hook.Around(
            SUPPORT + "TransactionSynchronizationManager",
            named("registerSynchronization"),
            CallbackAdvice.class),
        new Hook.Around(STATUS, named("createSavepoint"), SavepointAdvice.Create.class),
        new Hook.Around(STATUS, named("rollbackToSavepoint"), SavepointAdvice.RollBack.class),
        new Hook.Around(
            STATUS, named("rollbackToHeldSavepoint"), SavepointAdvice.RollBackNested.class));
  }
}
