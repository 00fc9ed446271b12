package dev.holdfire.it.deliveries;

import java.time.Duration;
import java.util.List;
import org.springframework.batch.core.step.builder.ChunkOrientedStepBuilder;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.core.retry.RetryPolicy;
import org.springframework.core.task.SimpleAsyncTaskExecutor;

/** The step of Spring Batch 6. */
class ChunkStepIT extends ChunkCases {
  @Override
  Result run(String... items) {
    ChunkOrientedStepBuilder<String, String> step =
        new StepBuilder("mail", Batch.REPOSITORY)
            .allowStartIfComplete(true)
            .<String, String>chunk(chunkSize)
            .transactionManager(Batch.transactions(isInDatabaseTransaction))
            .reader(Batch.reader(items))
            .processor(processor::apply)
            .writer(chunk -> chunk.forEach(writer));
    if (isFaultTolerant) {
      step.faultTolerant()
          .skip(skipped)
          .skipLimit(10)
          .retryPolicy(
              RetryPolicy.builder()
                  .includes(List.of(retried))
                  .maxRetries(2)
                  .delay(Duration.ZERO)
                  .build());
    }
    if (threads > 1) {
      step.taskExecutor(new SimpleAsyncTaskExecutor());
    }
    return Batch.run(id, step.build());
  }
}
