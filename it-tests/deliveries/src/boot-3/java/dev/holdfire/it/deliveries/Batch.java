package dev.holdfire.it.deliveries;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.springframework.batch.core.JobExecution;
import org.springframework.batch.core.JobExecutionException;
import org.springframework.batch.core.JobParameters;
import org.springframework.batch.core.Step;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.support.JobRepositoryFactoryBean;
import org.springframework.batch.item.ItemStreamReader;
import org.springframework.batch.item.file.builder.FlatFileItemReaderBuilder;
import org.springframework.batch.item.support.builder.SynchronizedItemStreamReaderBuilder;
import org.springframework.batch.support.transaction.ResourcelessTransactionManager;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.transaction.PlatformTransactionManager;

/** What Spring Batch 5 has in packages of its own. */
final class Batch {
  static final JobRepository REPOSITORY = repository();

  private Batch() {}

  /** With no parameters, each run is another execution of one instance. */
  static ChunkCases.Result run(String name, Step step) {
    JobExecution execution = nextExecution(name);
    new JobBuilder(name, REPOSITORY).start(step).build().execute(execution);
    var ended = execution.getStepExecutions().iterator().next();
    return new ChunkCases.Result(
        execution.getStatus().name(),
        ended.getSkipCount(),
        ended.getExecutionContext().containsKey("holdfire.chunk"));
  }

  private static JobExecution nextExecution(String name) {
    try {
      return REPOSITORY.createJobExecution(name, new JobParameters());
    } catch (JobExecutionException e) {
      throw new IllegalStateException(e);
    }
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
    var factory = new JobRepositoryFactoryBean();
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
