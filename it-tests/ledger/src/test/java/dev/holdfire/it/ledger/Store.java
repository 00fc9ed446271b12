package dev.holdfire.it.ledger;

import static java.util.Comparator.reverseOrder;

import dev.holdfire.it.harness.Postgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** An empty place for a SQL ledger, and a way to look into it. */
interface Store {
  /** The value of {@code holdfire.ledger}. */
  String location();

  /** Gives a line a row, with | between columns. */
  String sql(String statement);

  /** Runs a script that is written for SQLite. */
  void load(String script);

  /** Spares a test the wait for a dead process's lease. */
  default void endLeaseOf(Replica dead) {
    sql("UPDATE holdfire_owners SET lease_until = 0 WHERE pid = " + dead.pid());
  }

  static Sqlite sqlite() {
    return new Sqlite(Scratch.newFolder().resolve("ledger.db"));
  }

  /** A database of the cluster that all tests share, and so none may stop. */
  static Database postgres() {
    return new Database(Shared.CLUSTER, Shared.CLUSTER.newDatabase());
  }

  record Sqlite(Path file) implements Store {
    @Override
    public String location() {
      return "sqlite:" + file;
    }

    @Override
    public void load(String script) {
      try (Connection connection = connect();
          Statement statements = connection.createStatement()) {
        statements.executeUpdate(script);
      } catch (SQLException e) {
        throw new AssertionError(e);
      }
    }

    Connection connect() throws SQLException {
      return DriverManager.getConnection("jdbc:sqlite:" + file + "?busy_timeout=60000");
    }

    @Override
    public String sql(String statement) {
      StringJoiner lines = new StringJoiner("\n");
      try (Connection connection = connect();
          Statement query = connection.createStatement();
          ResultSet rows = query.execute(statement) ? query.getResultSet() : null) {
        while (rows != null && rows.next()) {
          StringJoiner line = new StringJoiner("|");
          for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
            line.add(rows.getString(i) == null ? "" : rows.getString(i));
          }
          lines.add(line.toString());
        }
        return lines.toString();
      } catch (SQLException e) {
        throw new AssertionError(e);
      }
    }
  }

  record Database(Postgres cluster, String location) implements Store {
    @Override
    public String sql(String statement) {
      return cluster.sql(location, statement);
    }

    @Override
    public void load(String script) {
      sql(script.replace(" BLOB", " BYTEA").replace("X'", "'\\x"));
    }
  }

  /** Started by the first test that needs it. */
  final class Shared {
    static final Postgres CLUSTER = Postgres.start();

    private Shared() {}
  }

  /** Files that go when the tests end. */
  final class Scratch {
    private static final Path ROOT = create();

    private Scratch() {}

    static Path newFolder() {
      try {
        return Files.createTempDirectory(ROOT, "test");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private static Path create() {
      try {
        Path root = Files.createTempDirectory("holdfire-ledger");
        Runtime.getRuntime().addShutdownHook(new Thread(Scratch::delete));
        return root;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private static void delete() {
      try (Stream<Path> files = Files.walk(ROOT)) {
        files.sorted(reverseOrder()).forEach(file -> file.toFile().delete());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
