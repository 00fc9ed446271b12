package dev.holdfire.it.deliveries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.ForkedTest;
import org.springframework.batch.core.step.builder.SimpleStepBuilder;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.core.task.SimpleAsyncTaskExecutor;

/** The step of Spring Batch 5, which 6 has deprecated. */
@SuppressWarnings({"deprecation", "removal"})
class TaskletStepIT extends ChunkCases {
  @ForkedTest(bothWays = true)
  void aWriteThatFailedInTheDatabaseIsRetriedAfterTheRollback() {
    isInDatabaseTransaction = true;
    failuresLeft.set(2);
    writer = item -> insert(id, item);

    assertThat(run("ann", "busy")).isEqualTo(completed(0));
    assertThat(rows()).containsExactly("ann", "busy");
  }

  @Override
  Result run(String... items) {
    SimpleStepBuilder<String, String> step =
        new StepBuilder("mail", Batch.REPOSITORY)
            .allowStartIfComplete(true)
            .<String, String>chunk(chunkSize, Batch.transactions(isInDatabaseTransaction))
            .reader(Batch.reader(items))
            .processor(processor::apply)
            .writer(chunk -> chunk.forEach(writer));
    if (isFaultTolerant) {
      step = step.faultTolerant().skip(skipped).skipLimit(10).retry(retried).retryLimit(3);
    }
    if (threads > 1) {
      step.taskExecutor(new SimpleAsyncTaskExecutor());
    }
    return Batch.run(id, step.build());
  }
}
