package dev.holdfire.it.transaction;

import static dev.holdfire.it.transaction.Orders.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.tuple;

import dev.holdfire.Holdfire;
import dev.holdfire.IdempotencyKey;
import dev.holdfire.Incidental;
import dev.holdfire.Invocation;
import dev.holdfire.Mutating;
import dev.holdfire.Outcome;
import dev.holdfire.WriteReport;
import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.NeedsPostgres;
import dev.holdfire.it.harness.Waits;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** What a commit, a rollback and a failed commit leave in the ledger. */
@NeedsPostgres
class CommitIT extends TransactionCase {
  @ForkedTest(bothWays = true)
  void aCommittedWriteIsReplayed() {
    int first = committed(() -> orders.place(name, NOTHING));
    int repeat = committed(() -> orders.place(name, NOTHING));

    assertThat(rows()).isEqualTo(Fork.guarded() ? 1 : 2);
    assertThat(repeat == first).isEqualTo(Fork.guarded());
  }

  @ForkedTest
  void aRolledBackWriteRunsAgainIfItIsTransactional() {
    onEachManager(
        () -> {
          rolledBack(() -> orders.place(name, NOTHING));
          assertThatThrownBy(() -> committed(() -> orders.place(name, TransactionCase::fail)))
              .hasMessage("a later step failed");

          int placed = committed(() -> orders.place(name, NOTHING));

          assertThat(orders.place(name, NOTHING)).isEqualTo(placed);
          assertThat(rows()).isOne();
        });
  }

  @ForkedTest
  void anyOtherRolledBackWriteIsInDoubt() {
    onEachManager(
        () -> {
          rolledBack(() -> orders.placeAndNotify(name, NOTHING));

          assertInDoubt(() -> orders.placeAndNotify(name, NOTHING));
          assertThat(rows()).isZero();
        });
    assertThat(Fork.log()).contains("declare it transactional=true");
  }

  @ForkedTest
  void aRejectedCommitIsARollback() {
    onEachManager(
        () -> {
          Throwable rejection =
              catchThrowable(
                  () ->
                      inTransaction(
                          () -> {
                            orders.place(name, Database::spoilCommit);
                            orders.placeAndNotify(name, NOTHING);
                          }));

          assertThat(Holdfire.explain(rejection))
              .extracting(WriteReport::tool, WriteReport::outcome)
              .containsExactly(
                  tuple("place", Outcome.NOT_APPLIED), tuple("placeAndNotify", Outcome.UNKNOWN));
          assertInDoubt(() -> orders.placeAndNotify(name, NOTHING));
          committed(() -> orders.place(name, NOTHING));
          assertThat(rows()).isOne();
        });
  }

  @ForkedTest(bothWays = true)
  void aCommitWhoseAnswerIsLostIsNotRetried() {
    onEachManager(
        () -> {
          Runnable loseOnce = times(1, Database.RELAY::loseNextConfirmation);

          Throwable loss =
              catchThrowable(
                  () -> retry(3).execute(each -> committed(() -> orders.append(name, loseOnce))));

          assertThat(rows()).isEqualTo(Fork.guarded() ? 1 : 2);
          if (Fork.guarded()) {
            assertThat(Holdfire.explain(loss))
                .extracting(WriteReport::outcome)
                .containsExactly(Outcome.UNKNOWN);
            assertInDoubt(() -> committed(() -> orders.append(name, NOTHING)));
          }
        });
  }

  @ForkedTest
  void aCommitThatPostgresTurnsIntoARollbackLeavesNoSuccess() {
    onEachManager(
        () -> {
          inTransaction(
              () -> {
                orders.place(name, NOTHING);
                assertThatThrownBy(() -> Database.SQL.execute("select 1 / 0"))
                    .isInstanceOf(DataAccessException.class);
              });
          assertThat(rows()).isZero();

          committed(() -> orders.place(name, NOTHING));

          assertThat(rows()).isOne();
        });
  }

  @ForkedTest
  void aParticipantsRollbackOnlyMarkCounts() {
    onEachManager(
        () -> {
          assertThatThrownBy(
                  () ->
                      inTransaction(
                          () -> {
                            orders.place(name, NOTHING);
                            rolledBack(NOTHING);
                          }))
              .isInstanceOf(UnexpectedRollbackException.class);

          committed(() -> orders.place(name, NOTHING));

          assertThat(rows()).isOne();
        });
  }

  @ForkedTest
  void anErrorThatIsFollowedByACommitStaysInDoubt() {
    inTransaction(() -> assertThatThrownBy(() -> orders.append(name, TransactionCase::fail)));

    assertInDoubt(() -> orders.append(name, NOTHING));
    assertThat(rows()).isOne();
  }

  @ForkedTest
  void anErrorIsExplainedByTheFinalOutcome() {
    Throwable error =
        catchThrowable(() -> committed(() -> orders.append(name, TransactionCase::fail)));

    assertThat(Holdfire.explain(error))
        .extracting(WriteReport::outcome)
        .containsExactly(Outcome.NOT_APPLIED);
  }

  @ForkedTest
  void itemsShareTheFateOfTheirTransaction() {
    rolledBack(
        () -> orders.placeAndNotify(name, () -> Invocation.current().item("a", Outcome.APPLIED)));

    assertRefused("Items unknown (1): a", () -> orders.placeAndNotify(name, NOTHING));
  }

  @ForkedTest
  void callbacksAfterACommitMeetTheSuccessAndCannotUndoIt() {
    List<Integer> ids = new ArrayList<>();
    TransactionSynchronization callback =
        new TransactionSynchronization() {
          @Override
          public void afterCommit() {
            onAnotherThread(() -> ids.add(orders.place(name, NOTHING)));
            fail();
          }
        };

    assertThatThrownBy(
            () ->
                inTransaction(
                    () -> {
                      TransactionSynchronizationManager.registerSynchronization(callback);
                      ids.add(orders.place(name, NOTHING));
                    }))
        .hasMessage("a later step failed");

    assertThat(ids).hasSize(2).containsOnly(orders.place(name, NOTHING));
    assertThat(rows()).isOne();
  }

  @ForkedTest
  void aWriteInACallbackAfterAFailedCommitStandsOnItsOwn() {
    FarSide pager = new FarSide();
    TransactionSynchronization callback =
        new TransactionSynchronization() {
          @Override
          public void afterCompletion(int status) {
            page(name, pager);
          }
        };

    assertThatThrownBy(
            () ->
                inTransaction(
                    () -> {
                      TransactionSynchronizationManager.registerSynchronization(callback);
                      Database.spoilCommit();
                    }))
        .isInstanceOf(DataAccessException.class);

    assertThat(page(name, pager)).isEqualTo("#1");
  }

  @ForkedTest
  void aFutureSharesTheFateOfTheTransactionInWhichItBegan() {
    CompletableFuture<String> beforeRollback = new CompletableFuture<>();
    CompletableFuture<String> afterRollback = new CompletableFuture<>();
    CompletableFuture<String> outside = new CompletableFuture<>();
    var unused = pageLater(name + 3, outside);

    rolledBack(
        () -> {
          var first = pageLater(name + 1, beforeRollback);
          var second = pageLater(name + 2, afterRollback);
          onAnotherThread(() -> beforeRollback.complete("sent"));
          outside.complete("sent");
          assertThat(List.of(first.isDone(), second.isDone())).containsExactly(true, false);
        });
    afterRollback.complete("sent");

    assertInDoubt(() -> unwrap(pageLater(name + 1, outside)));
    assertInDoubt(() -> unwrap(pageLater(name + 2, outside)));
    assertThat(pageLater(name + 3, new CompletableFuture<>())).isCompletedWithValue("sent");
  }

  @ForkedTest
  void aTransactionThatIsNeverEndedLeavesItsWritesInDoubt() {
    FarSide pager = new FarSide();
    onAnotherThread(
        () -> {
          Database.JDBC.getTransaction(null);
          page(name, pager);
        });

    Waits.collectUntil(
        () -> catchThrowable(() -> page(name, pager)).getMessage().contains("call ended"));

    assertThat(pager.count()).isOne();
  }

  @Mutating
  static String page(@IdempotencyKey String key, @Incidental FarSide pager) {
    return pager.send(key);
  }

  @Mutating
  static CompletableFuture<String> pageLater(
      @IdempotencyKey String key, @Incidental CompletableFuture<String> answer) {
    return answer;
  }

  private static void unwrap(CompletableFuture<String> failed) throws Throwable {
    throw catchThrowable(failed::join).getCause();
  }
}
