package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.ledger.sql.Schema.Unusable;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.sqlite.SQLiteJDBCLoader;
import org.sqlite.util.LibraryLoaderUtil;

/**
 * Loads SQLite's native library from a file that is deleted at once. The driver would keep its copy
 * until an orderly exit, and so leave a megabyte behind for each process that is killed.
 */
final class SqliteLibrary {
  private static final String PREFIX = "holdfire-sqlite-";

  /** No process takes this long from unpacking its copy to loading it. */
  private static final Duration ABANDONED = Duration.ofMinutes(10);

  private static boolean isLoaded;

  private SqliteLibrary() {}

  static synchronized void load() throws Unusable {
    if (isLoaded) {
      return;
    }
    try {
      String folder = System.getProperty("org.sqlite.tmpdir", System.getProperty("java.io.tmpdir"));
      deleteAbandoned(new File(folder));
      loadThrough(Path.of(folder).toAbsolutePath());
      Field isExtracted = SQLiteJDBCLoader.class.getDeclaredField("extracted");
      isExtracted.setAccessible(true);
      isExtracted.setBoolean(null, true);
      isLoaded = true;
    } catch (IOException | ReflectiveOperationException | LinkageError unloadable) {
      throw new Unusable(
          "SQLite's native library cannot be loaded (%s); set -Dorg.sqlite.tmpdir to a folder that has room and allows programs"
              .formatted(unloadable));
    }
  }

  private static void loadThrough(Path folder) throws IOException {
    String name = LibraryLoaderUtil.getNativeLibName();
    String resource = LibraryLoaderUtil.getNativeLibResourcePath() + "/" + name;
    Path copy = Files.createTempFile(folder, PREFIX, name);
    try {
      try (InputStream library = SQLiteJDBCLoader.class.getResourceAsStream(resource);
          OutputStream out = Files.newOutputStream(copy)) {
        if (library == null) {
          throw new FileNotFoundException(resource);
        }
        library.transferTo(out);
      }
      System.load(copy.toString());
    } finally {
      // Windows keeps a file that is in use, and a later process deletes it.
      copy.toFile().delete();
    }
  }

  private static void deleteAbandoned(File folder) {
    File[] copies = folder.listFiles((parent, name) -> name.startsWith(PREFIX));
    for (File copy : copies == null ? new File[0] : copies) {
      if (System.currentTimeMillis() - copy.lastModified() > ABANDONED.toMillis()) {
        copy.delete();
      }
    }
  }
}
