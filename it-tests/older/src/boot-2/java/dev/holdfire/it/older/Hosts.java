package dev.holdfire.it.older;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;
import org.apache.logging.log4j.ThreadContext;
import org.slf4j.MDC;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.kafka.listener.MessageListener;
import org.springframework.kafka.support.TopicPartitionOffset;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;

final class Hosts {
  private Hosts() {}

  static List<Use> uses() {
    return List.of(
        Use.of("Spring transactions", List.of("begin", "write", "commit"), Hosts::transaction),
        Use.of("Spring Kafka", "order", Hosts::kafka).notProtected(),
        Use.of("Spring Security", "ann", Hosts::signedIn),
        Use.of("SLF4J or Log4j MDC", "north south", Hosts::mdc),
        Use.of("OpenTelemetry", true, Hosts::isInTheCallersTrace)
            .logging("Metrics may be missing"));
  }

  private static List<String> transaction() {
    Steps manager = new Steps();
    new TransactionTemplate(manager)
        .execute(status -> Tools.write(() -> manager.steps.add("write")));
    return manager.steps;
  }

  private static String kafka() throws Exception {
    MockConsumer<String, String> broker = new MockConsumer<>(OffsetResetStrategy.EARLIEST);
    broker.updateBeginningOffsets(Map.of(new TopicPartition("orders", 0), 0L));
    broker.schedulePollTask(
        () -> broker.addRecord(new ConsumerRecord<>("orders", 0, 0, "7", "order")));
    var consumers =
        new DefaultKafkaConsumerFactory<String, String>(Map.of("group.id", "shop")) {
          @Override
          protected Consumer<String, String> createRawConsumer(Map<String, Object> settings) {
            return broker;
          }
        };
    CompletableFuture<String> written = new CompletableFuture<>();
    ContainerProperties listening = new ContainerProperties(new TopicPartitionOffset("orders", 0));
    listening.setMessageListener(
        (MessageListener<String, String>) message -> written.complete(Tools.write(message::value)));
    var container = new KafkaMessageListenerContainer<>(consumers, listening);
    container.start();
    try {
      return written.get();
    } finally {
      container.stop();
    }
  }

  private static String signedIn() {
    SecurityContextHolder.getContext()
        .setAuthentication(new TestingAuthenticationToken("ann", "", "clerk"));
    try {
      return Tools.write(() -> SecurityContextHolder.getContext().getAuthentication().getName());
    } finally {
      SecurityContextHolder.clearContext();
    }
  }

  private static String mdc() {
    MDC.put("tenant", "north");
    ThreadContext.put("tenant", "south");
    return Tools.write(() -> MDC.get("tenant") + " " + ThreadContext.get("tenant"));
  }

  private static boolean isInTheCallersTrace() {
    var sdk =
        OpenTelemetrySdk.builder().setTracerProvider(SdkTracerProvider.builder().build()).build();
    Span caller = sdk.getTracer("shop").spanBuilder("request").startSpan();
    try (Scope unused = caller.makeCurrent()) {
      return Tools.write(() -> Span.current().getSpanContext().getTraceId())
          .equals(caller.getSpanContext().getTraceId());
    } finally {
      caller.end();
    }
  }

  /** A transaction manager whose only resource is a list of its steps. */
  private static final class Steps extends AbstractPlatformTransactionManager {
    final List<String> steps = new ArrayList<>();

    @Override
    protected Object doGetTransaction() {
      return new Object();
    }

    @Override
    protected void doBegin(Object transaction, TransactionDefinition definition) {
      steps.add("begin");
    }

    @Override
    protected void doCommit(DefaultTransactionStatus status) {
      steps.add("commit");
    }

    @Override
    protected void doRollback(DefaultTransactionStatus status) {
      steps.add("rollback");
    }
  }
}
