package dev.holdfire.it.deliveries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityOptions;
import io.temporal.activity.LocalActivityOptions;
import io.temporal.client.WorkflowFailedException;
import io.temporal.client.WorkflowOptions;
import io.temporal.common.RetryOptions;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerOptions;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.time.Duration;
import org.junit.jupiter.api.Tag;

/** Temporal's Java SDK, on its test server in the fork's own process. */
@Tag("slow")
class TemporalIT extends MailCase {
  @ActivityInterface
  public interface Mailing {
    void welcome(String to);
  }

  @WorkflowInterface
  public interface Onboarding {
    @WorkflowMethod
    void run(boolean isLocal, int activities);
  }

  public static class OnboardingWorkflow implements Onboarding {
    @Override
    public void run(boolean isLocal, int activities) {
      Duration limit = Duration.ofMinutes(5);
      RetryOptions retries =
          RetryOptions.newBuilder()
              .setInitialInterval(Duration.ofMillis(1))
              .setMaximumAttempts(3)
              .build();
      Mailing mailing =
          isLocal
              ? Workflow.newLocalActivityStub(
                  Mailing.class,
                  LocalActivityOptions.newBuilder()
                      .setStartToCloseTimeout(limit)
                      .setRetryOptions(retries)
                      .build())
              : Workflow.newActivityStub(
                  Mailing.class,
                  ActivityOptions.newBuilder()
                      .setStartToCloseTimeout(limit)
                      .setRetryOptions(retries)
                      .build());
      for (int i = 0; i < activities; i++) {
        mailing.welcome("ann");
      }
    }
  }

  private TestWorkflowEnvironment temporal;

  @ForkedTest(bothWays = true)
  void anActivitysAttemptsWriteOnceAndAnEqualActivityWrites() {
    workflow().run(false, 2);

    assertOneEmailForEach();
  }

  @ForkedTest(bothWays = true)
  void soDoThoseOfALocalActivity() {
    workflow().run(true, 2);

    assertOneEmailForEach();
  }

  @ForkedTest(bothWays = true)
  void aNewRunOfAWorkflowWithTheSameIdWrites() {
    workflow().run(true, 1);
    workflow().run(true, 1);

    assertOneEmailForEach();
  }

  @ForkedTest(bothWays = true)
  void aWriteInDoubtIsNotRepeated() {
    mail.losingEveryAnswer();

    assertThatThrownBy(() -> workflow().run(false, 1)).isInstanceOf(WorkflowFailedException.class);

    assertThat(attempts).hasValue(3);
    assertThat(mail.count()).isEqualTo(Fork.guarded() ? 1 : 3);
  }

  private Onboarding workflow() {
    if (temporal == null) {
      temporal =
          TestWorkflowEnvironment.newInstance(
              TestEnvironmentOptions.newBuilder().setUseTimeskipping(false).build());
      open.add(temporal);
      // A loaded machine can stall a workflow's thread for longer than the default second.
      Worker worker =
          temporal.newWorker(
              id, WorkerOptions.newBuilder().setDefaultDeadlockDetectionTimeout(60_000).build());
      worker.registerWorkflowImplementationTypes(OnboardingWorkflow.class);
      worker.registerActivitiesImplementations((Mailing) this::sendEmailAndFailTwice);
      temporal.start();
    }
    return temporal
        .getWorkflowClient()
        .newWorkflowStub(
            Onboarding.class,
            WorkflowOptions.newBuilder()
                .setTaskQueue(id)
                .setWorkflowId(id)
                .setWorkflowTaskTimeout(Duration.ofMinutes(1))
                .build());
  }
}
