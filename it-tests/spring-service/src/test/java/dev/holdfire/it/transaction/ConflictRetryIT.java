package dev.holdfire.it.transaction;

import static dev.holdfire.it.transaction.Orders.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NESTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;

import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.NeedsPostgres;
import dev.holdfire.it.harness.Waits;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.dao.DataAccessException;
import org.springframework.retry.annotation.Backoff;
import org.springframework.retry.annotation.EnableRetry;
import org.springframework.retry.annotation.Retryable;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** The retries that a database's conflicts call for. */
@NeedsPostgres
@Tag("slow")
class ConflictRetryIT extends TransactionCase {
  @ForkedTest(bothWays = true)
  void anOptimisticLockThatFailsAsJpaFlushesIsRetried() {
    newCounter(name);
    try (var context = context(RetryOutermost.class, Database.Jpa.MANAGER)) {
      context.getBean(Counters.class).addThroughJpa(name, times(2, () -> addElsewhere(name)));
    }

    assertThat(total(name)).isEqualTo(201);
  }

  @ForkedTest(bothWays = true)
  void anOptimisticLockIsRetriedWithNoDeclarationOutsideTheToolAndInIt() {
    TransactionTemplate jpa = new TransactionTemplate(Database.Jpa.MANAGER);
    newCounter(name);
    Runnable rival = times(2, () -> addElsewhere(name));
    // The rival is the test's own doing, which must not count as the tool's.
    retry(3)
        .execute(
            each ->
                jpa.execute(
                    status -> {
                      String done =
                          plainTool(
                              name, () -> Database.Jpa.ENTITIES.find(Counter.class, name).total++);
                      rival.run();
                      return done;
                    }));
    assertThat(total(name)).isEqualTo(201);

    Counter stale = jpa.execute(status -> Database.Jpa.ENTITIES.find(Counter.class, name));
    addElsewhere(name);
    Runnable mergeStale = times(1, () -> Database.Jpa.ENTITIES.merge(stale));
    plainTool(
        name,
        () ->
            retry(2)
                .execute(
                    each ->
                        jpa.execute(
                            status -> {
                              mergeStale.run();
                              return Database.Jpa.ENTITIES.find(Counter.class, name).total++;
                            })));
    assertThat(total(name)).isEqualTo(302);
  }

  @ForkedTest(settings = "evidence=off")
  void withoutEvidenceOnlyADeclarationLetsARollbackBeRetried() {
    rolledBack(() -> orders.placeUndeclared(name, NOTHING));
    rolledBack(() -> orders.place(name, NOTHING));

    assertInDoubt(() -> orders.placeUndeclared(name, NOTHING));
    orders.place(name, NOTHING);
    assertThat(rows()).isOne();
  }

  @ForkedTest(bothWays = true)
  void theLoserOfADeadlockIsRetried() {
    String other = Fork.unique();
    newCounter(name);
    newCounter(other);
    CountDownLatch bothHoldALock = new CountDownLatch(2);
    AtomicInteger runs = new AtomicInteger();
    Runnable meet =
        () -> {
          runs.incrementAndGet();
          bothHoldALock.countDown();
          Waits.await(bothHoldALock);
        };

    try (var context = context(RetryOutermost.class, Database.JDBC)) {
      Counters counters = context.getBean(Counters.class);
      var opposite = CompletableFuture.runAsync(() -> counters.addToBoth(other, name, meet));
      counters.addToBoth(name, other, meet);
      opposite.join();
    }

    assertThat(runs).hasValueGreaterThan(2);
    assertThat(List.of(total(name), total(other))).containsOnly(2);
  }

  @ForkedTest(bothWays = true)
  void aSerializationFailureAtTheCommitIsRetried() {
    TransactionTemplate serializable = template();
    serializable.setIsolationLevel(TransactionDefinition.ISOLATION_SERIALIZABLE);
    CompletableFuture<Void> start = new CompletableFuture<>();
    var rivalsCommit =
        start.thenRunAsync(() -> serializable.execute(status -> rows() + Database.insert(name)));
    Runnable rival =
        () -> {
          start.complete(null);
          rivalsCommit.join();
        };

    retry(2).execute(each -> serializable.execute(status -> rows() + orders.append(name, rival)));

    assertThat(orders.runs).hasValue(2);
    assertThat(rows()).isEqualTo(2);
  }

  @ForkedTest(bothWays = true)
  void aRetryInsideTheTransactionGoesOnOnlyAfterARollback() {
    try (var context = context(TransactionOutermost.class, Database.JDBC)) {
      Counters counters = context.getBean(Counters.class);

      var unused = catchThrowable(() -> counters.insert(name, times(1, TransactionCase::fail)));
      assertThat(rows()).isEqualTo(Fork.guarded() ? 0 : 2);

      counters.insert(name, NOTHING);
      assertThat(rows()).isEqualTo(Fork.guarded() ? 1 : 3);
    }

    for (int propagation : List.of(PROPAGATION_NESTED, PROPAGATION_REQUIRES_NEW)) {
      name = Fork.unique();
      Runnable once = times(1, TransactionCase::fail);
      committed(
          () ->
              retry(2)
                  .execute(each -> template(propagation).execute(s -> orders.append(name, once))));
      assertThat(rows()).isOne();
    }
  }

  @ForkedTest(bothWays = true)
  void anAuditRowThatCommitsApartDoesNotStopAToolWithItsOwnTransaction() {
    Runnable once = times(1, TransactionCase::fail);
    try (var context = context(RetryOutermost.class, Database.JDBC)) {
      context
          .getBean(Counters.class)
          .insert(
              name,
              () -> {
                template(PROPAGATION_REQUIRES_NEW).execute(status -> Database.insert("audit"));
                once.run();
              });
    }

    assertThat(rows()).isOne();
  }

  @ForkedTest(bothWays = true)
  void aWriteWithOtherEffectsStopsTheRetry() {
    Runnable once = times(1, Database::spoilCommit);

    var unused =
        catchThrowable(
            () -> retry(3).execute(each -> committed(() -> orders.placeAndNotify(name, once))));

    assertThat(orders.runs).hasValue(Fork.guarded() ? 1 : 2);
  }

  @ForkedTest(bothWays = true)
  void commitsThatKeepFailingMeetTheCap() {
    assertThatThrownBy(
            () ->
                retry(6)
                    .execute(each -> committed(() -> orders.append(name, Database::spoilCommit))))
        .isInstanceOf(DataAccessException.class);

    assertThat(orders.runs).hasValue(Fork.guarded() ? 3 : 6);
  }

  @ForkedTest
  void anotherStepsFailuresDoNotCountAgainstTheWrite() {
    Runnable laterStep = times(5, TransactionCase::fail);

    retry(6)
        .execute(
            each ->
                committed(
                    () -> {
                      int id = orders.append(name, NOTHING);
                      laterStep.run();
                      return id;
                    }));

    assertThat(rows()).isOne();
  }

  @ForkedTest(settings = "after-write=replay")
  void aReplayingRetryInsideTheTransactionMeetsTheUncommittedSuccess() {
    Runnable laterStep = times(1, TransactionCase::fail);

    committed(
        () ->
            retry(2)
                .execute(
                    each -> {
                      int id = orders.append(name, NOTHING);
                      laterStep.run();
                      return id;
                    }));

    assertThat(rows()).isOne();
  }

  @Mutating
  static String plainTool(String name, @Incidental Runnable body) {
    body.run();
    return name;
  }

  private static AnnotationConfigApplicationContext context(
      Class<?> order, PlatformTransactionManager manager) {
    AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
    context.register(order, Counters.class);
    context.getBeanFactory().registerSingleton("transactionManager", manager);
    context.refresh();
    return context;
  }

  private static void newCounter(String name) {
    Database.SQL.update("insert into counters values (?, 0, 0)", name);
  }

  private static void add(String name, int amount) {
    Database.SQL.update(
        "update counters set total = total + ?, version = version + 1 where name = ?",
        amount,
        name);
  }

  private static void addElsewhere(String name) {
    onAnotherThread(() -> add(name, 100));
  }

  private static int total(String name) {
    return Database.SQL.queryForObject(
        "select total from counters where name = ?", Integer.class, name);
  }

  @Configuration(proxyBeanMethods = false)
  @EnableRetry(order = 1)
  @EnableTransactionManagement(order = 2)
  static class RetryOutermost {}

  @Configuration(proxyBeanMethods = false)
  @EnableRetry(order = 2)
  @EnableTransactionManagement(order = 1)
  static class TransactionOutermost {}

  @Transactional
  @Retryable(backoff = @Backoff(delay = 1))
  @Mutating(transactional = true)
  static class Counters {
    public void addThroughJpa(String name, @Incidental Runnable meanwhile) {
      Database.Jpa.ENTITIES.find(Counter.class, name).total++;
      meanwhile.run();
    }

    public void addToBoth(String first, String second, @Incidental Runnable between) {
      Database.SQL.execute("set local deadlock_timeout = '50ms'");
      add(first, 1);
      between.run();
      add(second, 1);
    }

    public void insert(String name, @Incidental Runnable then) {
      Database.insert(name);
      then.run();
    }
  }
}
