package dev.holdfire.it.deliveries;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.support.JdbcJobRepositoryFactoryBean;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStreamReader;
import org.springframework.batch.infrastructure.item.file.builder.FlatFileItemReaderBuilder;
import org.springframework.batch.infrastructure.item.support.builder.SynchronizedItemStreamReaderBuilder;
import org.springframework.batch.infrastructure.support.transaction.ResourcelessTransactionManager;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.transaction.PlatformTransactionManager;

/** What Spring Batch 6 has in packages of its own. */
final class Batch {
  static final JobRepository REPOSITORY = repository();

  private Batch() {}

  /** With no parameters, each run is another execution of one instance. */
  static ChunkCases.Result run(String name, Step step) {
    JobExecution execution = nextExecution(name);
    try {
      new JobBuilder(name, REPOSITORY).start(step).build().execute(execution);
    } catch (JobInterruptedException e) {
      throw new IllegalStateException(e);
    }
    var ended = execution.getStepExecutions().iterator().next();
    return new ChunkCases.Result(
        execution.getStatus().name(),
        ended.getSkipCount(),
        ended.getExecutionContext().containsKey("holdfire.chunk"));
  }

  private static JobExecution nextExecution(String name) {
    JobParameters none = new JobParameters();
    var instance = REPOSITORY.getJobInstance(name, none);
    return REPOSITORY.createJobExecution(
        instance != null ? instance : REPOSITORY.createJobInstance(name, none),
        none,
        new ExecutionContext());
  }

  /** It keeps its place for a restart. Equal items are one object, as constants and numbers are. */
  static ItemStreamReader<String> reader(String... items) {
    var lines = new ByteArrayResource(String.join("\n", items).getBytes(UTF_8));
    return new SynchronizedItemStreamReaderBuilder<String>()
        .delegate(
            new FlatFileItemReaderBuilder<String>()
                .name("items")
                .resource(lines)
                .lineMapper((line, number) -> line.intern())
                .build())
        .build();
  }

  static PlatformTransactionManager transactions(boolean inDatabase) {
    return inDatabase ? Database.TRANSACTIONS : new ResourcelessTransactionManager();
  }

  private static JobRepository repository() {
    var factory = new JdbcJobRepositoryFactoryBean();
    factory.setDataSource(Database.SOURCE);
    factory.setTransactionManager(Database.TRANSACTIONS);
    try {
      factory.afterPropertiesSet();
      return factory.getObject();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
