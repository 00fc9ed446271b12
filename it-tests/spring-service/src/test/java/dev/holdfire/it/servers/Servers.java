package dev.holdfire.it.servers;

import dev.holdfire.it.harness.Postgres;
import dev.holdfire.it.harness.SharedServer;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The database and the broker, each started once in the build's JVM. */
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
      SharedServer.startOnce(
          context,
          "database",
          () -> {
            postgres = Postgres.start();
            String url = postgres.newDatabase();
            postgres.sql(url, SCHEMA);
            return new SharedServer(postgres, url);
          });
    }
  }

  /** Gives a test class {@link #brokerAddress}. */
  public static final class WithBroker implements BeforeAllCallback {
    @Override
    public void beforeAll(ExtensionContext context) {
      SharedServer.startOnce(
          context,
          "broker",
          () -> {
            Broker broker = new Broker();
            return new SharedServer(broker, broker.address());
          });
    }
  }

  public static String databaseUrl() {
    return SharedServer.addressOf("database");
  }

  public static String brokerAddress() {
    return SharedServer.addressOf("broker");
  }

  /** Only in the build's JVM. */
  public static Postgres postgres() {
    return postgres;
  }
}
