package dev.holdfire.it.deliveries;

import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;
import org.springframework.jdbc.support.JdbcTransactionManager;

/** The job repository's database, which also has a table of the application's. */
final class Database {
  static final DataSource SOURCE =
      new EmbeddedDatabaseBuilder()
          .setType(EmbeddedDatabaseType.H2)
          .addScript("org/springframework/batch/core/schema-h2.sql")
          .build();
  static final JdbcTemplate SQL = new JdbcTemplate(SOURCE);
  static final JdbcTransactionManager TRANSACTIONS = new JdbcTransactionManager(SOURCE);

  static {
    SQL.execute("create table invoices (test text, name text)");
  }

  private Database() {}
}
