package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.config.LedgerLocation;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.ledger.sql.Schema.Unusable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;
import org.sqlite.SQLiteJDBCLoader;
import org.sqlite.SQLiteOpenMode;
import org.sqlite.jdbc4.JDBC4Connection;

/** Opens the file of a SQLite ledger, and says what is wrong with it. */
final class SqliteFile {
  /** Each failed try at the native library leaves files behind. */
  private static final long LIBRARY_RETRY = Duration.ofSeconds(5).toNanos();

  private static final int PRIMARY_CODE = 0xFF;

  private final LedgerLocation location;
  private final boolean mayCreate;
  private volatile @Nullable Path path;
  private volatile Layout layout = Layout.CURRENT;
  private boolean hasLibrary;
  private long tryLibraryAt = System.nanoTime();

  SqliteFile(LedgerLocation location, boolean mayCreate) {
    this.location = location;
    this.mayCreate = mayCreate;
  }

  /** Changes nothing in a file that is neither empty nor this release's ledger. */
  Session connect() throws SQLException {
    Path file = prepare();
    loadLibrary();
    SQLiteConfig config = new SQLiteConfig();
    // SQLite's own waits grow long, so that a busy process would starve the others.
    config.setBusyTimeout(0);
    config.setGetGeneratedKeys(false);
    if (!mayCreate) {
      config.resetOpenMode(SQLiteOpenMode.CREATE);
    }
    // As a URI, so that no character of the path is an option. The driver's own class is avoided,
    // since it would register with the application's DriverManager.
    String uri = file.toUri().toASCIIString();
    Session session =
        new Session(new JDBC4Connection(uri, uri, config.toProperties()), Dialect.SQLITE, false);
    try {
      boolean exists = Schema.exists(session, mayCreate);
      session.execute("PRAGMA synchronous = FULL");
      if (mayCreate) {
        session.execute("PRAGMA journal_mode = WAL");
        session.execute("PRAGMA journal_size_limit = 16000000");
      }
      if (!exists) {
        session.inTransaction(Schema::createIfAbsent);
      }
      if (!Additions.missingFrom(session).isEmpty()) {
        if (mayCreate) {
          session.inTransaction(Additions::addMissing);
        } else {
          layout = Layout.FIRST;
        }
      }
      return session;
    } catch (Throwable fault) {
      session.close();
      throw fault;
    }
  }

  Layout layout() {
    return layout;
  }

  /** Differs once the file has been deleted or replaced, which an open connection would not see. */
  @Nullable Object identity() {
    try {
      Path file = path;
      return file == null
          ? null
          : Objects.requireNonNullElse(
              Files.readAttributes(file, BasicFileAttributes.class).fileKey(), file);
    } catch (IOException gone) {
      return null;
    }
  }

  static boolean isBusy(SQLException fault) {
    SQLiteErrorCode code = code(fault);
    return code == SQLiteErrorCode.SQLITE_BUSY || code == SQLiteErrorCode.SQLITE_PROTOCOL;
  }

  LedgerException explain(SQLException fault) {
    return switch (code(fault)) {
      case SQLITE_BUSY, SQLITE_PROTOCOL -> stayedLocked(false);
      case SQLITE_FULL -> unavailable("the disk is full", false);
      case SQLITE_READONLY -> unavailable("the file or its folder is read-only", false);
      case SQLITE_CORRUPT -> unavailable("the file is corrupt", false);
      case SQLITE_NOTADB ->
          unavailable("the file is corrupt or not a database, and is left untouched", false);
      case SQLITE_CANTOPEN ->
          unavailable("the file cannot be opened; check that its folder may be written", false);
      case SQLITE_IOERR -> unavailable("the disk is full or failing (an I/O error)", false);
      default -> unavailable(String.valueOf(fault.getMessage()), false);
    };
  }

  LedgerException stayedLocked(boolean mayHaveBeenStored) {
    return unavailable(
        "it stayed locked for " + Database.PATIENCE.toSeconds() + " seconds", mayHaveBeenStored);
  }

  LedgerException unavailable(String reason, boolean mayHaveBeenStored) {
    return LedgerException.unavailable(location, reason, mayHaveBeenStored);
  }

  private Path prepare() throws Unusable {
    try {
      Path file = Path.of(location.address()).toAbsolutePath();
      path = file;
      if (Files.notExists(file) && !mayCreate) {
        throw new Unusable("there is no such file");
      } else if (!Files.exists(file)) {
        Path folder = Objects.requireNonNull(file.getParent());
        if (!Files.isDirectory(folder)) {
          Files.createDirectories(folder);
        }
      } else if (!Files.isRegularFile(file) || Files.size(file) == 1) {
        // SQLite would take a file of one byte for empty.
        throw new Unusable("the path is not a database file, and is left untouched");
      } else if (mayCreate && !Files.isWritable(file)) {
        // Opening it would make side files that stay read-only when the file no longer is.
        throw new Unusable("the file is read-only");
      }
      return file;
    } catch (IOException | InvalidPathException bad) {
      throw new Unusable("the file cannot be created (" + bad + ")");
    }
  }

  /** Left to the driver, one failure would last until the process ends. */
  private synchronized void loadLibrary() throws Unusable {
    if (!hasLibrary && System.nanoTime() - tryLibraryAt >= 0) {
      try {
        hasLibrary = SQLiteJDBCLoader.initialize();
      } catch (Exception | LinkageError unloadable) {
        tryLibraryAt = System.nanoTime() + LIBRARY_RETRY;
      }
    }
    if (!hasLibrary) {
      throw new Unusable(
          "SQLite's native library cannot be loaded; set -Dorg.sqlite.tmpdir to a folder that has room and allows programs");
    }
  }

  private static SQLiteErrorCode code(SQLException fault) {
    return fault instanceof SQLiteException sqlite
        ? SQLiteErrorCode.getErrorCode(sqlite.getResultCode().code & PRIMARY_CODE)
        : SQLiteErrorCode.UNKNOWN_ERROR;
  }
}
