package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.config.LedgerLocation;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.ledger.sql.Schema.Unusable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;
import org.sqlite.SQLiteOpenMode;
import org.sqlite.jdbc4.JDBC4Connection;

/** Opens the file of a SQLite ledger, and says what is wrong with it. */
final class SqliteFile {
  private static final int PRIMARY_CODE = 0xFF;

  private final LedgerLocation location;
  private final boolean mayCreate;
  private volatile Layout layout = Layout.CURRENT;
  private volatile @Nullable SqliteWatch watch;

  /** A connection, and the files that it has open. */
  record Open(Session session, SqliteWatch watch, SqliteWatch.Opened files) {
    boolean isIntact() {
      return watch.isIntact(files);
    }

    void close() {
      watch.disconnected(files);
      session.close();
    }
  }

  SqliteFile(LedgerLocation location, boolean mayCreate) {
    this.location = location;
    this.mayCreate = mayCreate;
  }

  /** Changes nothing in a file that is neither empty nor this release's ledger. */
  synchronized Open open() throws SQLException {
    Path file = path();
    SqliteWatch watching = Objects.requireNonNullElseGet(watch, () -> new SqliteWatch(file));
    watch = watching;
    watching.look();
    prepare(file);
    SqliteLibrary.load();
    return new Open(connect(file), watching, watching.connected());
  }

  private Session connect(Path file) throws SQLException {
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

  int timesLost() {
    SqliteWatch watching = watch;
    return watching == null ? 0 : watching.timesLost();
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

  private Path path() throws Unusable {
    try {
      return Path.of(location.file());
    } catch (InvalidPathException bad) {
      throw new Unusable("the file cannot be created (" + bad + ")");
    }
  }

  private void prepare(Path file) throws Unusable {
    try {
      if (Files.notExists(file) && !mayCreate) {
        throw new Unusable("there is no such file");
      } else if (!Files.exists(file)) {
        Path folder = Objects.requireNonNull(file.getParent());
        if (!Files.isDirectory(folder)) {
          Files.createDirectories(folder);
        }
        createForOwner(file);
      } else if (!Files.isRegularFile(file) || Files.size(file) == 1) {
        // SQLite would take a file of one byte for empty.
        throw new Unusable("the path is not a database file, and is left untouched");
      } else if (mayCreate && !Files.isWritable(file)) {
        // Opening it would make side files that stay read-only when the file no longer is.
        throw new Unusable("the file is read-only");
      }
    } catch (IOException bad) {
      throw new Unusable("the file cannot be created (" + bad + ")");
    }
  }

  /** It holds results in the clear. SQLite gives its side files the same permissions. */
  private static void createForOwner(Path file) throws IOException {
    if (file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.newByteChannel(
              file,
              Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))
          .close();
    }
  }

  private static SQLiteErrorCode code(SQLException fault) {
    return fault instanceof SQLiteException sqlite
        ? SQLiteErrorCode.getErrorCode(sqlite.getResultCode().code & PRIMARY_CODE)
        : SQLiteErrorCode.UNKNOWN_ERROR;
  }
}
