package dev.holdfire.agent.integration.host.jobrunr;

import dev.holdfire.agent.engine.delivery.Deliveries;
import dev.holdfire.agent.integration.Installed;
import java.time.Instant;
import net.bytebuddy.asm.Advice;
import org.jobrunr.jobs.Job;
import org.jobrunr.jobs.states.JobState;
import org.jobrunr.jobs.states.SucceededState;
import org.jspecify.annotations.Nullable;

/** One attempt of a job. Each occurrence of a recurring job has an id of its own. */
final class JobAdvice {
  private JobAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  static Runnable enter(@Advice.Argument(0) Job job) {
    // A deleted job's id may be used again, and one that is requeued after a success is meant to
    // run again.
    Instant since =
        job.getLastJobStateOfType(SucceededState.class)
            .map(JobState::getCreatedAt)
            .orElseGet(job::getCreatedAt);
    Deliveries deliveries = Installed.engine().deliveries();
    return deliveries.open(deliveries.runOf("jobrunr:" + job.getId() + ":" + since.toEpochMilli()));
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  static void exit(@Advice.Enter @Nullable Runnable end) {
    if (end != null) {
      end.run();
    }
  }
}
