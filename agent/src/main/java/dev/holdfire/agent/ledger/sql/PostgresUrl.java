package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.ledger.sql.Schema.Unusable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import org.postgresql.Driver;

/** Makes connections from the URL of a PostgreSQL ledger, and keeps its password out of errors. */
final class PostgresUrl {
  private static final long CONNECT_SECONDS = 5;

  /** On top of a statement's own time, for a server that has gone silent. */
  private static final long SILENCE_SECONDS = 2;

  /** For how long the driver passes over a host that was down or a standby. */
  private static final long RECHECK_SECONDS = 60;

  private static final Set<String> NEVER_QUOTED = Set.of("password", "sslpassword");

  /** After a dot it is the name of a server's custom setting. */
  private static final Pattern PASSWORD = Pattern.compile("(?i)(?<!\\.)(passw(or)?d|pwd)\\s*[=:]");

  private final String url;
  private final Properties defaults = new Properties();

  /** The URL's own parameters win over the defaults. */
  PostgresUrl(String url, boolean needsPrimary) {
    this.url = url;
    long silence = Database.PATIENCE.toSeconds() + SILENCE_SECONDS;
    defaults.setProperty("ApplicationName", "holdfire");
    defaults.setProperty("connectTimeout", Long.toString(CONNECT_SECONDS));
    defaults.setProperty("socketTimeout", Long.toString(silence));
    defaults.setProperty("tcpKeepAlive", "true");
    defaults.setProperty("logServerErrorDetail", "false");
    defaults.setProperty("targetServerType", needsPrimary ? "primary" : "preferPrimary");
    defaults.setProperty("hostRecheckSeconds", Long.toString(RECHECK_SECONDS));
  }

  Connection connect() throws SQLException {
    String hosts = parse().getProperty("PGHOST", "");
    try {
      return connectOnce();
    } catch (SQLException fault) {
      if (!hosts.contains(",")) {
        throw fault;
      }
      // The driver tries only the host that was the primary, and the others the next time.
      return connectOnce();
    }
  }

  private Connection connectOnce() throws SQLException {
    return Objects.requireNonNull(PrivateDriver.INSTANCE.connect(url, defaults));
  }

  /**
   * The driver and the server quote any part that they reject, perhaps decoded or cut short. So a
   * URL whose password has slipped into another part is not given to them.
   */
  private Properties parse() throws Unusable {
    Properties parts = PrivateDriver.INSTANCE.acceptsURL(url) ? Driver.parseURL(url, null) : null;
    if (parts == null
        || parts.getProperty("PGHOST", "").contains("@")
        || parts.stringPropertyNames().stream()
            .filter(name -> !NEVER_QUOTED.contains(name))
            .anyMatch(name -> PASSWORD.matcher(parts.getProperty(name)).find())) {
      throw new Unusable(
          "the URL is malformed; use jdbc:postgresql://<host>:<port>/<database>?user=<name>&password=<secret>, with & between its parameters");
    }
    return parts;
  }

  /** Loading the driver registers it, and the application is not to meet it. */
  private static final class PrivateDriver {
    static final Driver INSTANCE = new Driver();

    static {
      try {
        Driver.deregister();
      } catch (SQLException | RuntimeException stillRegistered) {
        // DriverManager hides it from other class loaders all the same.
      }
    }
  }
}
