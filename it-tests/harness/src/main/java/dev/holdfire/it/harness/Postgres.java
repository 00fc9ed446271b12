package dev.holdfire.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A throwaway PostgreSQL cluster on loopback. Mark its tests with {@link NeedsPostgres}. */
public final class Postgres implements AutoCloseable {
  /** The superuser, who needs no password. */
  public static final String USER = "holdfire";

  private static final String HOST = "127.0.0.1";
  private static final Path DEBIAN = Path.of("/usr/lib/postgresql");
  private static final Optional<Path> BINARIES = findBinaries();

  /** PostgreSQL refuses to run as root. */
  private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");

  private final Path home;
  private final Path data;
  private final int port;
  private final Thread cleanUp = new Thread(this::destroy);
  private int databases;

  private Postgres() throws IOException {
    home = Files.createTempDirectory("holdfire-postgres");
    data = home.resolve("data");
    port = Ports.reserve();
  }

  public static boolean isInstalled() {
    if (BINARIES.isEmpty()) {
      System.err.println(
          "Skipping the PostgreSQL tests: install postgresql, or set POSTGRES_BIN to its bin folder.");
    }
    return BINARIES.isPresent();
  }

  /** Makes a cluster and starts it. It ends with this JVM at the latest. */
  public static Postgres start() {
    return start(
        cluster ->
            cluster.run(
                "initdb",
                "-D",
                cluster.data.toString(),
                "-U",
                USER,
                "-Atrust",
                "-EUTF8",
                "--no-locale",
                "-N"));
  }

  /** Starts a hot standby of this cluster. */
  public Postgres startStandby() {
    return start(
        standby ->
            standby.run(
                "pg_basebackup",
                "-D",
                standby.data.toString(),
                "-d",
                "host=%s port=%d user=%s".formatted(HOST, port, USER),
                "-R",
                "-N",
                "-cfast"));
  }

  /** Makes a standby a primary. */
  public void promote() {
    run("pg_ctl", "promote", "-D", data.toString());
  }

  public int port() {
    return port;
  }

  private static Postgres start(Consumer<Postgres> makeFiles) {
    try {
      Postgres cluster = new Postgres();
      Runtime.getRuntime().addShutdownHook(cluster.cleanUp);
      cluster.initialise(makeFiles);
      cluster.resume();
      return cluster;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Creates an empty database. Its JDBC URL names the user, and fits in agent arguments. */
  public synchronized String newDatabase() {
    String name = "test" + ++databases;
    sql(url("postgres"), "create database " + name);
    return url(name);
  }

  /** Runs SQL in a database of this cluster. Gives a line a row, with | between columns. */
  public String sql(String url, String statements) {
    return sql(port, url, statements);
  }

  /** The same through another port on loopback, such as a pooler's. */
  public String sql(int through, String url, String statements) {
    String database = url.replaceFirst(".*/(\\w+)\\?.*", "$1");
    String target = "host=%s port=%d user=%s dbname=%s".formatted(HOST, through, USER, database);
    return run("psql", "-XqAt", "-v", "ON_ERROR_STOP=1", "-d", target, "-c", statements).strip();
  }

  /** Ends the server at once, as a crash would. Its files stay. */
  public void stop() {
    run("pg_ctl", "stop", "-D", data.toString(), "-m", "immediate");
  }

  /** Starts a stopped server on the same port, and waits until it answers. */
  public void resume() {
    run("pg_ctl", "start", "-D", data.toString(), "-l", home.resolve("log").toString());
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(cleanUp);
    destroy();
  }

  private String url(String database) {
    return "jdbc:postgresql://%s:%d/%s?user=%s".formatted(HOST, port, database, USER);
  }

  private void initialise(Consumer<Postgres> makeFiles) throws IOException {
    if (IS_ROOT) {
      Files.setOwner(
          home,
          home.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    }
    makeFiles.accept(this);
    Files.writeString(
        data.resolve("postgresql.conf"),
        """
        listen_addresses = '%s'
        port = %d
        unix_socket_directories = ''
        shared_buffers = 32MB
        """
            .formatted(HOST, port),
        StandardOpenOption.APPEND);
  }

  private void destroy() {
    if (Files.exists(data.resolve("postmaster.pid"))) {
      stop();
    }
    try (Stream<Path> files = Files.walk(home)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String run(String program, String... arguments) {
    List<String> command = new ArrayList<>();
    if (IS_ROOT) {
      command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
    }
    command.add(BINARIES.orElseThrow().resolve(program).toString());
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(home.toFile()).redirectErrorStream(true);
    // The developer's own settings must not send a test to another server.
    builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
    builder.environment().put("HOME", home.toString());
    try {
      Process process = builder.start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw new AssertionError(program + " failed:\n" + output);
      }
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Optional<Path> findBinaries() {
    String given = System.getenv("POSTGRES_BIN");
    try (Stream<Path> folders =
        given != null ? Stream.of(Path.of(given)) : Files.list(DEBIAN).map(v -> v.resolve("bin"))) {
      return folders.filter(bin -> Files.isExecutable(bin.resolve("initdb"))).max(Path::compareTo);
    } catch (IOException notInstalled) {
      return Optional.empty();
    }
  }
}
