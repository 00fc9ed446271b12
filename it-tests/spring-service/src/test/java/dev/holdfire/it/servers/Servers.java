package dev.holdfire.it.servers;

import dev.holdfire.it.harness.Postgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The database and the broker, each started once in the build's JVM. Forks outlive test classes and
 * so cannot be told the addresses as they start: they find them in a file.
 */
public final class Servers {
  private static final String SCHEMA =
      """
      create table orders (id serial primary key, name text not null);
      create index on orders (name);
      create table seats (name text unique deferrable initially deferred);
      create table counters (name text primary key, total int not null, version int not null);
      """;

  private static Postgres postgres;

  private Servers() {}

  /** Gives a test class {@link #databaseUrl}. */
  public static final class WithDatabase implements BeforeAllCallback {
    @Override
    public void beforeAll(ExtensionContext context) {
      startOnce(
          context,
          "database",
          () -> {
            postgres = Postgres.start();
            String url = postgres.newDatabase();
            postgres.sql(url, SCHEMA);
            return new Running(postgres, url);
          });
    }
  }

  /** Gives a test class {@link #brokerAddress}. */
  public static final class WithBroker implements BeforeAllCallback {
    @Override
    public void beforeAll(ExtensionContext context) {
      startOnce(
          context,
          "broker",
          () -> {
            Broker broker = new Broker();
            return new Running(broker, broker.address());
          });
    }
  }

  private record Running(AutoCloseable server, String address) {}

  public static String databaseUrl() {
    return addressOf("database");
  }

  public static String brokerAddress() {
    return addressOf("broker");
  }

  /** Only in the build's JVM. */
  public static Postgres postgres() {
    return postgres;
  }

  private static void startOnce(ExtensionContext context, String name, Callable<Running> start) {
    context
        .getRoot()
        .getStore(ExtensionContext.Namespace.create(Servers.class))
        .getOrComputeIfAbsent(name, unused -> publish(name, start));
  }

  private static AutoCloseable publish(String name, Callable<Running> start) {
    try {
      Running running = start.call();
      Path file = Files.writeString(file(name, ProcessHandle.current()), running.address);
      return () -> {
        Files.delete(file);
        running.server.close();
      };
    } catch (Exception e) {
      throw new IllegalStateException("The " + name + " did not start", e);
    }
  }

  private static String addressOf(String name) {
    Path own = file(name, ProcessHandle.current());
    try {
      return Files.readString(
          Files.exists(own) ? own : file(name, ProcessHandle.current().parent().orElseThrow()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path file(String name, ProcessHandle build) {
    return Path.of("target", name + "-" + build.pid() + ".address");
  }
}
