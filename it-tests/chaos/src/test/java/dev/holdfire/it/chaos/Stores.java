package dev.holdfire.it.chaos;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.h2.tools.Server;

/** A database server and a file, which never fail. Each row and each line is one effect. */
final class Stores implements AutoCloseable {
  final Path exports = Files.createTempFile("exports", ".txt");
  final Path peers = Files.createTempDirectory("peers");

  private final String name = "mem:" + UUID.randomUUID();
  private final Connection database;
  private final Server server;

  Stores() throws IOException, SQLException {
    System.setProperty("h2.bindAddress", "127.0.0.1");
    database = DriverManager.getConnection("jdbc:h2:" + name);
    try (Statement sql = database.createStatement()) {
      sql.execute("create table price (cents int) as values 995");
      sql.execute("create table effect (name varchar)");
    }
    server = Server.createTcpServer("-tcpPort", "0", "-tcpDaemon").start();
  }

  String databaseUrl() {
    return "jdbc:h2:tcp://127.0.0.1:" + server.getPort() + "/" + name;
  }

  List<String> effects() throws IOException, SQLException {
    List<String> effects = new ArrayList<>(Files.readAllLines(exports));
    try (Statement sql = database.createStatement();
        ResultSet rows = sql.executeQuery("select name from effect")) {
      while (rows.next()) {
        effects.add(rows.getString(1));
      }
    }
    return effects;
  }

  @Override
  public void close() throws IOException, SQLException {
    server.stop();
    database.close();
    Files.delete(exports);
    Files.delete(peers);
  }
}
