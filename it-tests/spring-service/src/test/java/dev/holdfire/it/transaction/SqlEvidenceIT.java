package dev.holdfire.it.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.zaxxer.hikari.HikariDataSource;
import dev.holdfire.IdempotencyKey;
import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.NeedsPostgres;
import dev.holdfire.it.harness.Ports;
import dev.holdfire.it.harness.ScriptedServer;
import jakarta.persistence.EntityManager;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** What SQL proves about a tool that then fails, with nothing declared. */
@NeedsPostgres
class SqlEvidenceIT extends TransactionCase {
  private static final String INSERT = "insert into orders (name) values ('row')";
  private static final String QUERY = "select count(*) from orders where name = ?";

  private final AtomicInteger runs = new AtomicInteger();

  interface Body {
    void run() throws Exception;
  }

  interface Sql {
    void on(Connection connection) throws Exception;
  }

  @ForkedTest(bothWays = true)
  void aTraceThatIsFollowedByARefusedConnectionHappensOnce() {
    Map<String, Sql> anywhere = new LinkedHashMap<>();
    anywhere.put("an insert", statement(INSERT));
    anywhere.put("a prepared insert", c -> c.prepareStatement(INSERT).executeUpdate());
    anywhere.put("a batch", c -> batchOn(c).executeBatch());

    anywhere.put("a commit", byHand(statement(INSERT), Connection::commit, Connection::rollback));
    anywhere.put("a commit by auto-commit", byHand(statement(INSERT), c -> c.setAutoCommit(true)));
    anywhere.put(
        "DDL that is rolled back",
        byHand(statement("create table if not exists notes (a int)"), Connection::rollback));
    anywhere.put(
        "a row before a savepoint",
        byHand(statement(INSERT), c -> c.rollback(c.setSavepoint()), Connection::commit));
    for (DataSource pool : pools()) {
      anywhere.forEach((kind, sql) -> assertRuns(kind, pool, sql, Fork.guarded() ? 1 : 3));
    }

    Database.SQL.execute(
        """
        create or replace function ship() returns int language sql as $$ %s returning id $$;
        create or replace procedure pack() language sql as $$ %s $$
        """
            .formatted(INSERT, INSERT));
    Map<String, Sql> onPostgres = new LinkedHashMap<>();
    for (String sql :
        List.of(
            INSERT + " returning id",
            "with added as (" + INSERT + " returning id) select * from added",
            "select ship()",
            "select 1; " + INSERT)) {
      onPostgres.put(sql, statement(sql));
    }
    onPostgres.put(
        "select into", c -> statement("select 1 a into temp t" + System.nanoTime()).on(c));
    onPostgres.put("a procedure", c -> c.prepareCall("call pack()").execute());
    onPostgres.put("an updatable result", SqlEvidenceIT::insertThroughResult);
    onPostgres.forEach((kind, sql) -> assertRuns(kind, Database.POOL, sql, Fork.guarded() ? 1 : 3));
  }

  @ForkedTest
  void queriesAndRowsThatWereRolledBackKeepTheRetries() {
    Sql query =
        c ->
            new JdbcTemplate(new SingleConnectionDataSource(c, true))
                .queryForObject(QUERY, Integer.class, name);
    Sql toSavepoint =
        c -> {
          Savepoint before = c.setSavepoint();
          statement(INSERT).on(c);
          c.rollback(before);
        };
    for (DataSource pool : pools()) {
      assertRuns("a query", pool, query, 3);
      assertRuns("a query that fails", pool, statement("select a from missing"), 3);
      assertRuns("a rollback", pool, byHand(statement(INSERT), query, Connection::rollback), 3);
      assertRuns("the pool's rollback", pool, byHand(statement(INSERT)), 3);
      assertRuns("a savepoint", pool, byHand(toSavepoint, Connection::commit), 3);
    }
  }

  @ForkedTest
  void aConnectionThatCouldNotBeHadKeepsTheRetries() throws IOException {
    String url = "jdbc:postgresql://127.0.0.1:" + Ports.reserve() + "/shop";

    assertThat(runsOf(() -> DriverManager.getConnection(url).close())).isEqualTo(3);
  }

  @ForkedTest
  void aCommitByHandIsHarmlessOnlyIfItWasRejected() {
    Sql spoil = statement("insert into seats values ('twice'), ('twice')");
    Sql lose = c -> Database.RELAY.loseNextConfirmation();

    assertRuns("rejected", Database.POOL, byHand(spoil, Connection::commit), 3);
    assertRuns("lost", Database.POOL, byHand(statement(INSERT), lose, Connection::commit), 1);
  }

  @ForkedTest
  void aDriverThatNobodyKnowsIsSeen() {
    List<Object> received = new ArrayList<>();
    Statement unknown =
        (Statement)
            Proxy.newProxyInstance(
                Statement.class.getClassLoader(),
                new Class<?>[] {Statement.class},
                (proxy, method, arguments) ->
                    method.getName().equals("execute") ? received.add(arguments[0]) : null);

    assertThat(runsOf(thenRefused(() -> unknown.execute("select 1")))).isEqualTo(3);
    assertThat(runsOf(thenRefused(() -> unknown.execute(INSERT)))).isOne();
    assertThat(received).containsOnlyOnce(INSERT);
  }

  @ForkedTest(settings = "integration.jdbc=off")
  void aDriverWithoutHooksLeavesATrace() {
    assertRuns("an insert", pool("jdbc:h2:mem:unseen"), statement(INSERT), 1);
  }

  @ForkedTest(bothWays = true)
  void aRetryInTheBodyRepeatsAQueryAndNoRow() {
    for (Body sql : List.<Body>of(this::rows, () -> Database.insert(name))) {
      Body attempt =
          thenRefused(
              () -> {
                runs.incrementAndGet();
                sql.run();
              });
      assertThatThrownBy(() -> tool(Fork.unique(), () -> retry(3).execute(each -> run(attempt))));
    }

    assertThat(rows()).isEqualTo(Fork.guarded() ? 1 : 3);
    assertThat(runs).hasValue(3 + rows());
  }

  @ForkedTest
  void whatJpaDefersToTheCommitIsNotMissed() {
    EntityManager entities = Database.Jpa.ENTITIES;
    TransactionTemplate jpa = new TransactionTemplate(Database.Jpa.MANAGER);
    List<Body> deferred =
        List.of(
            () -> entities.persist(counter(name)),
            () -> entities.find(Counter.class, name).total++,
            () -> entities.merge(counter(name)),
            () -> entities.remove(entities.find(Counter.class, name)));
    for (Body write : deferred) {
      String call = Fork.unique();
      Runnable failing =
          () ->
              assertThatThrownBy(() -> tool(call, thenRefused(write)))
                  .hasRootCauseInstanceOf(ConnectException.class);
      jpa.executeWithoutResult(
          status -> {
            failing.run();
            status.setRollbackOnly();
          });
      jpa.executeWithoutResult(status -> failing.run());

      assertInDoubt(() -> tool(call, () -> {}));
      Database.SQL.update("update counters set version = 0 where name = ?", name);
    }

    jpa.executeWithoutResult(
        status ->
            assertThatThrownBy(
                () -> tool(name, thenRefused(() -> entities.find(Counter.class, name)))));
    assertThat(tool(name, () -> {})).isEqualTo(name);
  }

  @ForkedTest
  void norIsWhatItDefersToACommitByHand() {
    try (EntityManager entities = Database.Jpa.FACTORY.createEntityManager()) {
      entities.getTransaction().begin();
      assertThatThrownBy(() -> tool(name, thenRefused(() -> entities.persist(counter(name)))));
      entities.getTransaction().commit();
    }

    assertInDoubt(() -> tool(name, () -> {}));
  }

  @ForkedTest
  void norIsACallbackAfterTheCommit() {
    Body register =
        () ->
            TransactionSynchronizationManager.registerSynchronization(
                new TransactionSynchronization() {
                  @Override
                  public void afterCommit() {
                    runs.incrementAndGet();
                  }
                });
    inTransaction(() -> assertThatThrownBy(() -> tool(name, thenRefused(register))));

    assertInDoubt(() -> tool(name, () -> {}));
    assertThat(runs).hasValue(1);
  }

  @ForkedTest
  void norIsABatchThatTheCallerSends() throws SQLException {
    try (Connection connection = Database.POOL.getConnection()) {
      List<Statement> batches = new ArrayList<>();
      assertThat(runsOf(thenRefused(() -> batches.add(batchOn(connection))))).isOne();
      assertThat(batches.get(0).executeBatch()).containsExactly(1);
    }
  }

  @ForkedTest
  void aRollbackDoesNotTouchAWriteThatOnlyMadeRequests() {
    try (ScriptedServer bank = new ScriptedServer()) {
      rolledBack(() -> keyed(name, () -> post(bank.url("/charges"))));

      assertThat(keyed(name, () -> post(bank.url("/charges")))).isEqualTo(name);
      assertThat(bank.count()).isOne();
    }
  }

  @Mutating
  static String tool(String call, @Incidental Body body) {
    run(body);
    return call;
  }

  @Mutating
  static String keyed(@IdempotencyKey String key, @Incidental Body body) {
    run(body);
    return key;
  }

  private void assertRuns(String kind, DataSource pool, Sql sql, int expected) {
    Body work =
        () -> {
          try (Connection connection = pool.getConnection()) {
            sql.on(connection);
          }
        };
    assertThat(runsOf(thenRefused(work)))
        .as("%s on %s", kind, ((HikariDataSource) pool).getJdbcUrl())
        .isEqualTo(expected);
  }

  private int runsOf(Body failing) {
    String call = Fork.unique();
    runs.set(0);
    Body counted =
        () -> {
          runs.incrementAndGet();
          failing.run();
        };
    assertThat(catchThrowable(() -> retry(3).execute(each -> tool(call, counted)))).isNotNull();
    return runs.get();
  }

  private static Body thenRefused(Body first) {
    String url = "http://127.0.0.1:" + Closed.PORT + "/orders";
    return () -> {
      first.run();
      post(url);
    };
  }

  private static void post(String url) throws IOException {
    HttpURLConnection request = (HttpURLConnection) URI.create(url).toURL().openConnection();
    request.setRequestMethod("POST");
    request.getInputStream().close();
  }

  private static Body run(Body body) {
    try {
      body.run();
      return body;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private static Sql statement(String sql) {
    return connection -> connection.createStatement().execute(sql);
  }

  private static Sql byHand(Sql... steps) {
    return connection -> {
      connection.setAutoCommit(false);
      for (Sql step : steps) {
        step.on(connection);
      }
    };
  }

  private static PreparedStatement batchOn(Connection connection) throws SQLException {
    PreparedStatement batch = connection.prepareStatement("insert into orders (name) values (?)");
    batch.setString(1, "row");
    batch.addBatch();
    return batch;
  }

  private static void insertThroughResult(Connection connection) throws SQLException {
    ResultSet result =
        connection
            .createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_UPDATABLE)
            .executeQuery("select id, name from orders where id < 0");
    result.moveToInsertRow();
    result.updateString("name", "row");
    result.insertRow();
  }

  private static Counter counter(String name) {
    Counter counter = new Counter();
    counter.name = name;
    return counter;
  }

  private static List<DataSource> pools() {
    return List.of(
        Database.POOL, pool("jdbc:h2:mem:" + Fork.unique()), pool("jdbc:sqlite::memory:"));
  }

  private static DataSource pool(String url) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(url);
    pool.setMaximumPoolSize(1);
    new JdbcTemplate(pool).execute("create table orders (name varchar(80))");
    return pool;
  }

  private static final class Closed {
    static final int PORT = reserve();

    private static int reserve() {
      try {
        return Ports.reserve();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
