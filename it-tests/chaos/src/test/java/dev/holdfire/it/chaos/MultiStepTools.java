package dev.holdfire.it.chaos;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.it.harness.SmtpServer;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import javax.sql.DataSource;

/** Writes of several steps. They declare nothing, so only evidence tells what a failure left. */
final class MultiStepTools {
  private final Tools requests;
  private final DataSource database;
  private final Session mail;
  private final Session mailToClosedPort;
  private final Path exports;

  MultiStepTools(Tools requests, Addresses addresses) {
    HikariConfig pool = new HikariConfig();
    pool.setJdbcUrl(addresses.database());
    pool.setMaximumPoolSize(Worker.THREADS);
    this.requests = requests;
    this.database = new HikariDataSource(pool);
    this.mail = Session.getInstance(SmtpServer.clientSettings(addresses.mailPort()));
    this.mailToClosedPort = Session.getInstance(SmtpServer.clientSettings(addresses.closedPort()));
    this.exports = addresses.exports();
  }

  @Mutating(name = "order")
  String order(String subject, @Incidental String call) throws SQLException, MessagingException {
    try (Connection connection = database.getConnection()) {
      readPrice(connection);
      insertRow(connection, call);
    }
    requests.write(call);
    return sendMail(call);
  }

  @Mutating(name = "book")
  String book(String subject, @Incidental String call) throws SQLException {
    try (Connection connection = database.getConnection()) {
      connection.setAutoCommit(false);
      readPrice(connection);
      insertRow(connection, call);
      try {
        String receipt = requests.write(call);
        connection.commit();
        return receipt;
      } catch (RuntimeException failure) {
        connection.rollback();
        throw failure;
      }
    }
  }

  @Mutating(name = "quote")
  String quote(String subject, @Incidental String call) throws SQLException, MessagingException {
    try (Connection connection = database.getConnection()) {
      readPrice(connection);
    }
    return sendMail(call);
  }

  @Mutating(name = "export")
  String export(String subject, @Incidental String call) throws IOException {
    Files.writeString(exports, call + Job.LINE + "\n", StandardOpenOption.APPEND);
    return requests.write(call);
  }

  private static void readPrice(Connection connection) throws SQLException {
    try (PreparedStatement query = connection.prepareStatement("select cents from price");
        ResultSet price = query.executeQuery()) {
      price.next();
    }
  }

  private static void insertRow(Connection connection, String call) throws SQLException {
    try (PreparedStatement insert = connection.prepareStatement("insert into effect values (?)")) {
      insert.setString(1, call + Job.ROW);
      insert.executeUpdate();
    }
  }

  private String sendMail(String call) throws MessagingException {
    String effect = call + Job.MAIL;
    MimeMessage message = new MimeMessage(requests.isRefused(effect) ? mailToClosedPort : mail);
    message.setRecipients(Message.RecipientType.TO, effect + "@example.test");
    message.setText("Thank you.");
    Transport.send(message);
    return Tools.RECEIPT + call;
  }
}
