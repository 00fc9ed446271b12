package dev.holdfire.it.transaction;

import static dev.holdfire.it.transaction.Orders.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.NeedsPostgres;
import java.util.List;
import org.springframework.transaction.support.TransactionTemplate;

/** Transactions that begin and end in a tool's body. */
@NeedsPostgres
class InsideToolIT extends TransactionCase {
  @ForkedTest
  void aConfirmedRollbackLetsTheToolBeRetried() {
    onEachManager(
        () -> {
          Runnable failOnce = times(1, TransactionCase::fail);
          Runnable spoilOnce = times(1, Database::spoilCommit);

          retry(3).execute(each -> transactional(name, () -> insertThen(failOnce, spoilOnce)));

          assertThat(rows()).isOne();
        });
  }

  @ForkedTest
  void aRetryInTheBodyGoesOnAfterARollbackAndStopsAfterALostCommit() {
    Runnable spoilOnce = times(1, Database::spoilCommit);
    transactional(name, () -> retry(3).execute(each -> insertThen(spoilOnce)));
    assertThat(rows()).isOne();

    name = Fork.unique();
    Runnable loseOnce = times(1, Database.RELAY::loseNextConfirmation);
    assertThatThrownBy(
        () -> transactional(name, () -> retry(3).execute(each -> insertThen(loseOnce))));
    assertInDoubt(() -> transactional(name, this::insertThen));
    assertThat(rows()).isOne();
  }

  @ForkedTest
  void anErrorAfterACommitIsInDoubt() {
    assertThatThrownBy(
        () ->
            transactional(
                name,
                () -> {
                  insertThen();
                  insertThen(TransactionCase::fail);
                }));

    assertInDoubt(() -> transactional(name, this::insertThen));
    assertThat(rows()).isOne();
  }

  @ForkedTest
  void aReadOnlyTransactionIsNoEffect() {
    TransactionTemplate reading = template();
    reading.setReadOnly(true);
    assertThatThrownBy(
        () ->
            transactional(
                name,
                () -> {
                  reading.execute(status -> rows());
                  insertThen(TransactionCase::fail);
                }));

    transactional(name, this::insertThen);

    assertThat(rows()).isOne();
  }

  @ForkedTest
  void whatRequiresNewHasCommittedSurvivesTheOuterRollback() {
    Runnable apart =
        () -> template(PROPAGATION_REQUIRES_NEW).execute(status -> Database.insert(name));

    rolledBack(() -> transactional(name, apart));

    assertInDoubt(() -> transactional(name, apart));
    assertThat(rows()).isOne();
  }

  @ForkedTest
  void aSwallowedCommitFailureIsNoSuccess() {
    Runnable swallow = () -> assertThatThrownBy(() -> insertThen(Database::spoilCommit));

    undeclared(name, swallow);
    transactional(name, swallow);

    assertInDoubt(() -> undeclared(name, this::insertThen));
    transactional(name, this::insertThen);
    assertThat(rows()).isOne();
  }

  @ForkedTest
  void aNestedWriteWithOtherEffectsMakesTheRollbackPartial() {
    rolledBack(() -> transactional(name, () -> orders.place(name, NOTHING)));
    rolledBack(() -> transactional(name, () -> orders.placeAndNotify(name, NOTHING)));

    assertRefused("part of it may have happened", () -> transactional(name, NOTHING));
    assertThat(orders.runs).hasValue(2);
  }

  private int insertThen(Runnable... steps) {
    return committed(
        () -> {
          int id = Database.insert(name);
          List.of(steps).forEach(Runnable::run);
          return id;
        });
  }

  @Mutating(transactional = true)
  static String transactional(@IdempotencyKey String key, @Incidental Runnable body) {
    body.run();
    return key;
  }

  @Mutating
  static String undeclared(@IdempotencyKey String key, @Incidental Runnable body) {
    Database.notifyApart();
    body.run();
    return key;
  }
}
