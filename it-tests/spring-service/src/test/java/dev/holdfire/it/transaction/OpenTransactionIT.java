package dev.holdfire.it.transaction;

import static dev.holdfire.it.transaction.Orders.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.tuple;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NESTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NOT_SUPPORTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;

import dev.holdfire.Holdfire;
import dev.holdfire.IdempotencyKey;
import dev.holdfire.Incidental;
import dev.holdfire.Invocation;
import dev.holdfire.Mutating;
import dev.holdfire.Outcome;
import dev.holdfire.ProbeResult;
import dev.holdfire.WriteReport;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.NeedsPostgres;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Repeats while a transaction is open, and the parts into which it can be divided. */
@NeedsPostgres
class OpenTransactionIT extends TransactionCase {
  @Mutating
  String appendNoted(String row) {
    Database.notifyApart();
    Database.insert(row);
    return Invocation.current().id();
  }

  @ForkedTest
  void theLastOfTwoIdenticalWritesThatWereRolledBackCanBeResolved() {
    List<String> ids = new ArrayList<>();
    rolledBack(() -> ids.addAll(List.of(appendNoted(name), appendNoted(name))));
    assertRefused(ids.get(1), () -> appendNoted(name));

    assertThat(Holdfire.resolve(ids.get(1), Outcome.NOT_APPLIED)).isTrue();
    appendNoted(name);
    assertThat(rows()).isOne();
  }

  @ForkedTest
  void nobodyOutsideGetsAnUncommittedResult() {
    int placed =
        committed(
            () -> {
              int id = orders.place(name, NOTHING);
              Runnable repeat =
                  () -> assertRefused("still running", () -> orders.place(name, NOTHING));
              onAnotherThread(repeat);
              template(PROPAGATION_REQUIRES_NEW).executeWithoutResult(status -> repeat.run());
              template(PROPAGATION_NOT_SUPPORTED).executeWithoutResult(status -> repeat.run());
              return id;
            });

    assertThat(orders.place(name, NOTHING)).isEqualTo(placed);
    assertThat(rows()).isOne();
  }

  @ForkedTest
  void insideItRepeatsFollowTheOrdinaryRules() {
    inTransaction(
        () -> {
          assertThat(orders.place(name, NOTHING)).isEqualTo(orders.place(name, NOTHING));
          assertThat(orders.append(name, NOTHING)).isNotEqualTo(orders.append(name, NOTHING));
          assertThatThrownBy(() -> orders.append(name, TransactionCase::fail));
          assertInDoubt(() -> orders.append(name, NOTHING));
        });

    assertThat(rows()).isEqualTo(4);
    assertInDoubt(() -> orders.append(name, NOTHING));
  }

  @ForkedTest
  void aRollbackTakesEveryRepeatWithIt() {
    Runnable once = times(1, TransactionCase::fail);

    retry(2)
        .execute(
            each ->
                committed(
                    () -> {
                      orders.place(name, NOTHING);
                      orders.place(name, NOTHING);
                      orders.append(name, NOTHING);
                      return orders.append(name, once);
                    }));

    assertThat(rows()).isEqualTo(3);
  }

  @ForkedTest
  void aRequestRemembersWhatWasCommittedAndNothingElse() throws Exception {
    Supplier<List<Integer>> twice =
        () -> List.of(orders.append(name, NOTHING), orders.append(name, NOTHING));
    List<Integer> ids;
    try (var unused = Holdfire.request(name)) {
      rolledBack(() -> assertThat(twice.get()).hasSize(2));
      ids = committed(twice);
    }

    try (var unused = Holdfire.request(name)) {
      assertThat(committed(twice)).isEqualTo(ids);
      assertThat(rows()).isEqualTo(2);
      committed(() -> orders.append(name, NOTHING));
      assertThat(rows()).isEqualTo(3);
    }
  }

  @ForkedTest
  void aRequestThatRunsTwiceInOneTransactionIsReplayed() {
    Supplier<Integer> run =
        () -> {
          try (var unused = Holdfire.request(name)) {
            return orders.append(name, NOTHING);
          }
        };

    rolledBack(() -> assertThat(run.get()).isEqualTo(run.get()));
    int id = committed(run);

    assertThat(run.get()).isEqualTo(id);
    assertThat(rows()).isOne();
  }

  @ForkedTest
  void aProbeThatSeesAnUncommittedRowSettlesNothingForOthers() {
    rolledBack(
        () -> {
          assertThatThrownBy(() -> probed(name, TransactionCase::fail));
          assertThat(probed(name, NOTHING)).isEqualTo("found");
        });

    assertInDoubt(() -> probed(name, NOTHING));
  }

  @ForkedTest
  void anIdempotentWriteIsExplainedByItsLastAttempt() {
    Runnable once = times(1, TransactionCase::fail);
    Runnable work =
        () -> {
          inTransaction(() -> retry(2).execute(each -> upsert(name, once)));
          fail();
        };

    Throwable error = catchThrowable(() -> InsideToolIT.undeclared(name, work));

    assertThat(Holdfire.explain(error))
        .extracting(WriteReport::tool, WriteReport::outcome)
        .contains(tuple("upsert", Outcome.APPLIED));
  }

  @ForkedTest
  void requiresNewEndsOnItsOwn() {
    onEachManager(
        () -> {
          rolledBack(
              () -> {
                template(PROPAGATION_REQUIRES_NEW).execute(status -> orders.place(name, NOTHING));
                orders.place(name + "outer", NOTHING);
              });
          inTransaction(
              () ->
                  rolledBack(
                      PROPAGATION_REQUIRES_NEW, () -> orders.place(name + "inner", NOTHING)));

          for (String key : List.of(name, name + "outer", name + "inner")) {
            committed(() -> orders.place(key, NOTHING));
            assertThat(Database.rows(key)).isOne();
          }
        });
  }

  @ForkedTest
  void aWriteOutsideTheTransactionIsNotRolledBack() {
    rolledBack(
        () -> {
          template(PROPAGATION_NOT_SUPPORTED).execute(status -> orders.place(name, NOTHING));
          onAnotherThread(() -> orders.placeAndNotify(name, NOTHING));
        });

    orders.place(name, NOTHING);
    orders.placeAndNotify(name, NOTHING);

    assertThat(rows()).isEqualTo(2);
  }

  @ForkedTest
  void aNestedTransactionUndoesOnlyItsOwnWrites() {
    inTransaction(
        () -> {
          orders.place(name + "before", NOTHING);
          rolledBack(
              PROPAGATION_NESTED,
              () -> {
                orders.place(name + "before", NOTHING);
                orders.place(name, NOTHING);
                orders.placeAndNotify(name, NOTHING);
              });
          onAnotherThread(() -> committed(() -> orders.place(name, NOTHING)));
        });

    orders.place(name + "before", NOTHING);
    assertInDoubt(() -> orders.placeAndNotify(name, NOTHING));
    assertThat(List.of(Database.rows(name + "before"), rows())).containsOnly(1);
  }

  @ForkedTest
  void aReleasedSavepointStillWaitsForTheCommit() {
    rolledBack(() -> template(PROPAGATION_NESTED).execute(status -> orders.place(name, NOTHING)));

    committed(() -> orders.place(name, NOTHING));

    assertThat(rows()).isOne();
  }

  @ForkedTest
  void aSavepointBetweenIdenticalWritesKeepsTheFirst() {
    Runnable run =
        () -> {
          try (var unused = Holdfire.request(name)) {
            template()
                .executeWithoutResult(
                    status -> {
                      orders.append(name, NOTHING);
                      Object savepoint = status.createSavepoint();
                      orders.append(name, NOTHING);
                      status.rollbackToSavepoint(savepoint);
                    });
          }
        };

    run.run();
    run.run();

    assertThat(rows()).isOne();
    assertThat(orders.runs).hasValue(3);
  }

  @ForkedTest
  void aWriteInDoubtAfterASavepointOutlastsTheCommitOfAnIdenticalOne() {
    inTransaction(
        () -> {
          orders.appendAndNotify(name);
          rolledBack(PROPAGATION_NESTED, () -> orders.appendAndNotify(name));
        });

    assertInDoubt(() -> orders.appendAndNotify(name));
  }

  @Mutating(idempotent = true)
  static String upsert(String name, @Incidental Runnable then) {
    then.run();
    return name;
  }

  @Mutating(probe = "find")
  static String probed(@IdempotencyKey String name, @Incidental Runnable then) {
    Database.notifyApart();
    Database.insert(name);
    then.run();
    return "inserted";
  }

  static ProbeResult find(String name, Runnable unused) {
    return Database.rows(name) > 0 ? ProbeResult.applied("found") : ProbeResult.unknown();
  }
}
