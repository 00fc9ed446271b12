package dev.holdfire.it.deliveries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jobrunr.server.BackgroundJobServerConfiguration.usingStandardBackgroundJobServerConfiguration;

import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import java.time.Duration;
import java.util.function.Consumer;
import org.jobrunr.configuration.JobRunr;
import org.jobrunr.jobs.Job;
import org.jobrunr.jobs.JobId;
import org.jobrunr.jobs.filters.RetryFilter;
import org.jobrunr.jobs.states.StateName;
import org.jobrunr.scheduling.JobScheduler;
import org.jobrunr.server.JobActivator;
import org.jobrunr.storage.InMemoryStorageProvider;
import org.junit.jupiter.api.Tag;

/** JobRunr's background server, with its storage in memory. */
@Tag("slow")
class JobRunrIT extends MailCase {
  private InMemoryStorageProvider storage;

  /** What JobRunr calls. */
  public static final class Mailing {
    private final Consumer<String> work;

    Mailing(Consumer<String> work) {
      this.work = work;
    }

    public void welcome(String to) {
      work.accept(to);
    }
  }

  @ForkedTest(bothWays = true)
  void aJobsAttemptsWriteOnceAndAnEqualJobWrites() {
    JobScheduler jobs = start(this::sendEmailAndFailTwice);

    awaitSuccess(jobs.<Mailing>enqueue(mailing -> mailing.welcome("ann")));
    jobs.<Mailing>enqueue(mailing -> mailing.welcome("ann"));

    assertOneEmailForEach();
  }

  @ForkedTest
  void aJobThatIsRequeuedAfterItsSuccessWritesAgain() {
    JobId done = start(this::sendEmail).<Mailing>enqueue(mailing -> mailing.welcome("ann"));
    awaitSuccess(done);

    Job job = storage.getJobById(done);
    job.enqueue();
    storage.save(job);

    awaitResults(2);
    assertThat(results).containsExactly("#1", "#2");
  }

  @ForkedTest
  void eachOccurrenceOfARecurringJobWrites() {
    start(this::sendEmail)
        .<Mailing>scheduleRecurrently(Duration.ofSeconds(1), mailing -> mailing.welcome("ann"));

    awaitResults(2);
    assertThat(results).startsWith("#1", "#2");
  }

  private void awaitSuccess(JobId job) {
    Waits.until(() -> !results.isEmpty() && storage.getJobById(job).hasState(StateName.SUCCEEDED));
  }

  private JobScheduler start(Consumer<String> work) {
    storage = new InMemoryStorageProvider();
    open.add(JobRunr::destroy);
    return JobRunr.configure()
        .useJobActivator(
            new JobActivator() {
              @Override
              public <T> T activateJob(Class<T> type) {
                return type.cast(new Mailing(work));
              }
            })
        .useStorageProvider(storage)
        .withJobFilter(new RetryFilter(5, 0))
        .useBackgroundJobServer(
            usingStandardBackgroundJobServerConfiguration()
                .andPollInterval(Duration.ofMillis(200))
                .andServerTimeoutPollIntervalMultiplicand(1_000)
                .andWorkerCount(1))
        .initialize()
        .getJobScheduler();
  }
}
