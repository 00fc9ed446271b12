package dev.holdfire.it.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.Holdfire;
import dev.holdfire.Mutating;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.NeedsPostgres;
import java.time.Duration;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.kafka.transaction.KafkaTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** A Kafka transaction around a database transaction, as a transactional listener has them. */
@NeedsPostgres
class TwoManagersIT extends TransactionCase {
  private static final Runnable NOTHING = Orders.NOTHING;

  private MockProducer<String, String> producer;
  private KafkaTemplate<String, String> topics;
  private TransactionTemplate kafka;

  @Mutating
  String ship(String order) {
    Database.insert(order);
    var unused = topics.send("shipments", order);
    return "shipped";
  }

  @ForkedTest
  void aRedeliveryIsNotToldThatAnAbortedMessageWasSent() {
    inKafka(false, () -> deliver(name));

    assertThatThrownBy(() -> inKafka(true, () -> deliver(name)))
        .isInstanceOf(RepeatBlockedException.class)
        .hasMessageContaining("may have happened");
    assertThat(producer.history()).isEmpty();
    assertThat(rows()).isOne();
  }

  @ForkedTest(bothWays = true)
  void aWriteIsReplayedOnceBothHaveCommitted() {
    inKafka(true, () -> deliver(name));
    inKafka(true, () -> deliver(name));

    assertThat(producer.history()).hasSize(Fork.guarded() ? 1 : 2);
  }

  @ForkedTest
  void untilTheOuterEndsOnlyItsOwnRepeatsGetTheResult() {
    inKafka(
        true,
        () -> {
          int id = committed(() -> orders.place(name, NOTHING));
          assertThat(committed(() -> orders.place(name, NOTHING))).isEqualTo(id);
          onAnotherThread(() -> assertRefused("still running", () -> orders.place(name, NOTHING)));
        });

    orders.place(name, NOTHING);
    assertThat(rows()).isOne();
  }

  @ForkedTest
  void aToolThatOnlyWroteRowsFollowsTheDatabase() {
    inKafka(
        true,
        () -> {
          rolledBack(() -> orders.placeUndeclared(name, NOTHING));
          rolledBack(() -> orders.placeUndeclared(name, NOTHING));
        });
    inKafka(false, () -> committed(() -> orders.placeUndeclared(name, NOTHING)));
    orders.placeUndeclared(name, NOTHING);

    assertThat(orders.runs).hasValue(3);
    assertThat(rows()).isOne();
  }

  @ForkedTest
  void aToolsOwnRollbackSettlesNothingWhileItsMessageMayBeCommitted() {
    DefaultTransactionDefinition ofTool = new DefaultTransactionDefinition();
    ofTool.setName(Orders.class.getName() + ".place");
    inKafka(
        true,
        () ->
            new TransactionTemplate(Database.JDBC, ofTool)
                .executeWithoutResult(
                    status -> {
                      orders.place(name, this::announce);
                      status.setRollbackOnly();
                    }));

    assertInDoubt(() -> orders.place(name, NOTHING));
    assertThat(producer.history()).hasSize(1);
  }

  @ForkedTest
  void aTransactionalToolRunsAgainOnlyIfNeitherCommitted() {
    inKafka(false, () -> rolledBack(() -> orders.place(name, this::announce)));
    inKafka(true, () -> rolledBack(() -> orders.place(name, this::announce)));

    assertThat(orders.runs).hasValue(2);
    assertInDoubt(() -> orders.place(name, NOTHING));
  }

  @ForkedTest
  void aWriteWaitsForKafkaWhenTheDatabaseIsOutside() {
    inTransaction(
        () -> inKafka(false, () -> inTransaction(() -> orders.placeAndNotify(name, NOTHING))));

    assertInDoubt(() -> orders.placeAndNotify(name, NOTHING));
  }

  @ForkedTest
  void suspendingTheDatabaseLeavesKafkaAround() {
    for (int propagation :
        new int[] {
          TransactionDefinition.PROPAGATION_REQUIRES_NEW,
          TransactionDefinition.PROPAGATION_NOT_SUPPORTED
        }) {
      String aborted = Fork.unique();
      String sent = Fork.unique();
      inKafka(
          false,
          () ->
              inTransaction(
                  () ->
                      template(propagation)
                          .execute(status -> orders.placeAndNotify(aborted, NOTHING))));
      inKafka(
          true,
          () ->
              rolledBack(
                  () ->
                      template(propagation)
                          .execute(status -> orders.placeAndNotify(sent, NOTHING))));

      assertInDoubt(() -> orders.placeAndNotify(aborted, NOTHING));
      assertThat(catchThrowable(() -> orders.placeAndNotify(sent, NOTHING))).isNull();
      assertThat(Database.rows(sent)).isOne();
    }
  }

  private void announce() {
    var unused = topics.send("shipments", name);
  }

  private void deliver(String order) {
    try (Holdfire.Scope unused = Holdfire.request("record of " + order)) {
      committed(() -> ship(order));
    }
  }

  private void inKafka(boolean commits, Runnable work) {
    if (kafka == null) {
      connect();
    }
    kafka.executeWithoutResult(
        status -> {
          work.run();
          if (!commits) {
            status.setRollbackOnly();
          }
        });
  }

  private void connect() {
    producer = new ReusedProducer();
    producer.initTransactions();
    ProducerFactory<String, String> factory =
        new ProducerFactory<>() {
          @Override
          public Producer<String, String> createProducer() {
            return producer;
          }

          @Override
          public Producer<String, String> createProducer(String transactionIdPrefix) {
            return producer;
          }

          @Override
          public boolean transactionCapable() {
            return true;
          }
        };
    topics = new KafkaTemplate<>(factory);
    kafka = new TransactionTemplate(new KafkaTransactionManager<>(factory));
  }

  private static final class ReusedProducer extends MockProducer<String, String> {
    ReusedProducer() {
      super(true, (Partitioner) null, new StringSerializer(), new StringSerializer());
    }

    @Override
    public void close(Duration timeout) {}
  }
}
