package dev.holdfire.benchmarks;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** A transaction outside any tool. The database is in memory, so no I/O hides the hooks' cost. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 150, time = 10, timeUnit = TimeUnit.MILLISECONDS)
@Fork(1)
@State(Scope.Benchmark)
public class JdbcBenchmark {
  private Connection connection;

  @Setup
  public void connect() throws SQLException {
    connection = DriverManager.getConnection("jdbc:sqlite::memory:");
    try (Statement statement = connection.createStatement()) {
      statement.execute("create table counters (id integer primary key, total int)");
      statement.execute("insert into counters values (1, 0)");
    }
    connection.setAutoCommit(false);
  }

  @TearDown
  public void close() throws SQLException {
    connection.close();
  }

  @Benchmark
  public void readUpdateAndCommit() throws SQLException {
    try (PreparedStatement read = connection.prepareStatement("select total from counters");
        PreparedStatement update = connection.prepareStatement("update counters set total = ?");
        ResultSet row = read.executeQuery()) {
      update.setLong(1, row.next() ? row.getLong(1) + 1 : 0);
      update.executeUpdate();
    }
    connection.commit();
  }
}
