package dev.holdfire.it.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.servers.Servers;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.kafka.annotation.EnableKafka;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.core.KafkaAdmin;
import org.springframework.kafka.retrytopic.RetryTopicConfiguration;
import org.springframework.kafka.retrytopic.RetryTopicConfigurationBuilder;
import org.springframework.kafka.support.KafkaUtils;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** {@code @KafkaListener} methods, whose retries come on other topics and under other groups. */
class RetryTopicsIT extends KafkaCase {
  private final List<String> groups = new CopyOnWriteArrayList<>();

  @ForkedTest(bothWays = true)
  void oneEmailIsSentAcrossAllRetryTopics() throws Exception {
    publish(topic, "order");
    run(Blocking.class, 1);

    assertThat(groups).hasSize(3).doesNotHaveDuplicates();
    assertThat(results).containsExactlyElementsOf(expectedResults());
  }

  @ForkedTest(bothWays = true)
  void soItIsWhenTheListenerWorksOnAnotherThread() throws Exception {
    publish(topic, "order");
    run(Async.class, 1);

    assertThat(results).containsExactlyElementsOf(expectedResults());
  }

  @ForkedTest(bothWays = true)
  void equalRecordsThatInheritHeadersEachSendOneEmailAcrossTheirRetryTopics() throws Exception {
    publish(topic, "order", inheritedFrom("elsewhere"));
    publish(topic, "order", inheritedFrom("elsewhere"));

    run(Blocking.class, 2);

    assertThat(mail.requests())
        .filteredOn((topic + "order")::equals)
        .hasSize(Fork.guarded() ? 2 : 6);
  }

  /** The dead letter's handler sends another email, which must go. */
  private static List<String> expectedResults() {
    return Fork.guarded() ? List.of("#1", "#1", "#1", "#2") : List.of("#1", "#2", "#3", "#4");
  }

  private void run(Class<?> listener, int records) throws InterruptedException {
    var containers = new ConcurrentKafkaListenerContainerFactory<String, String>();
    containers.setConsumerFactory(consumers());
    containers.getContainerProperties().setPollTimeout(20);
    RetryTopicConfiguration retries =
        RetryTopicConfigurationBuilder.newInstance()
            .exponentialBackoff(10, 2, 100)
            .maxAttempts(3)
            .dltHandlerMethod("listener", "dead")
            .create(Producer.TEMPLATE);

    AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
    context.register(Listening.class, ThreadPoolTaskScheduler.class);
    context.registerBean("listener", listener);
    context.registerBean(
        KafkaAdmin.class,
        () -> new KafkaAdmin(Map.of("bootstrap.servers", Servers.brokerAddress())));
    context.registerBean(RetryTopicConfiguration.class, () -> retries);
    context.getBeanFactory().registerSingleton("kafkaListenerContainerFactory", containers);
    context.getBeanFactory().registerSingleton("names", List.of(topic, group));
    context.getBeanFactory().registerSingleton("test", this);
    open.add(context);
    context.refresh();
    awaitRecords(records);
  }

  private void work(ConsumerRecord<String, String> record) {
    sendEmail(record);
    laterStepFails();
  }

  private void apologise() {
    results.add(email(topic + "sorry"));
    finish();
  }

  @EnableKafka
  @Configuration(proxyBeanMethods = false)
  static class Listening {}

  record Blocking(RetryTopicsIT test) {
    @KafkaListener(topics = "#{names[0]}", groupId = "#{names[1]}")
    public void on(ConsumerRecord<String, String> record) {
      test.groups.add(KafkaUtils.getConsumerGroupId());
      test.work(record);
    }

    public void dead(ConsumerRecord<String, String> record) {
      test.apologise();
    }
  }

  record Async(RetryTopicsIT test) {
    @KafkaListener(topics = "#{names[0]}", groupId = "#{names[1]}")
    public CompletableFuture<Void> on(ConsumerRecord<String, String> record) {
      return CompletableFuture.runAsync(() -> test.work(record));
    }

    public void dead(ConsumerRecord<String, String> record) {
      test.apologise();
    }
  }
}
