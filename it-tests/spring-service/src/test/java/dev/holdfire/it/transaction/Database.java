package dev.holdfire.it.transaction;

import com.zaxxer.hikari.HikariDataSource;
import dev.holdfire.it.servers.CommitLosingRelay;
import dev.holdfire.it.servers.Servers;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.PlatformTransactionManager;

/** One fork's connections to the test's PostgreSQL. */
final class Database {
  static final CommitLosingRelay RELAY = new CommitLosingRelay(Servers.databaseUrl());
  static final HikariDataSource POOL = pool();
  static final JdbcTemplate SQL = new JdbcTemplate(POOL);
  static final PlatformTransactionManager JDBC = new JdbcTransactionManager(POOL);

  private Database() {}

  /** Apart, as Hibernate is slow to start. */
  static final class Jpa {
    static final EntityManagerFactory FACTORY = hibernate();
    static final EntityManager ENTITIES =
        SharedEntityManagerCreator.createSharedEntityManager(FACTORY);
    static final PlatformTransactionManager MANAGER = new JpaTransactionManager(FACTORY);

    private Jpa() {}
  }

  /** Each of them reports a failed commit in another way. The first has no synchronizations. */
  static List<PlatformTransactionManager> managers() {
    DataSourceTransactionManager plain = new DataSourceTransactionManager(POOL);
    plain.setTransactionSynchronization(DataSourceTransactionManager.SYNCHRONIZATION_NEVER);
    return List.of(plain, JDBC, Jpa.MANAGER);
  }

  static int rows(String name) {
    return SQL.queryForObject("select count(*) from orders where name = ?", Integer.class, name);
  }

  static int insert(String name) {
    return SQL.queryForObject(
        "insert into orders (name) values (?) returning id", Integer.class, name);
  }

  /** Commits a row on a connection of its own. */
  static void notifyApart() {
    try (Connection apart = POOL.getConnection();
        Statement statement = apart.createStatement()) {
      statement.execute("insert into orders (name) values ('notice')");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Breaks a constraint that is checked only by the commit. */
  static void spoilCommit() {
    SQL.update("insert into seats values ('twice'), ('twice')");
  }

  private static HikariDataSource pool() {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(RELAY.url());
    pool.setMinimumIdle(1);
    return pool;
  }

  private static EntityManagerFactory hibernate() {
    LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
    factory.setDataSource(POOL);
    factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
    factory.setManagedTypes(PersistenceManagedTypes.of(Counter.class.getName()));
    factory.afterPropertiesSet();
    return factory.getObject();
  }
}
