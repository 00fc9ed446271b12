package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.log.Log;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Notices that a ledger's file was deleted, moved or replaced. An open connection would go on
 * writing to the old one, where no other process looks.
 */
final class SqliteWatch {
  private final Path file;
  private @Nullable Opened opened;
  private volatile int timesLost;

  /** The files that some connections have open. */
  final class Opened {
    private final Path log;
    private final Path logIndex;
    private final Keys keys;
    private int connections;
    private volatile boolean isLost;

    private Opened() {
      Path real = realPath(file);
      log = Path.of(real + "-wal");
      logIndex = Path.of(real + "-shm");
      keys = keysNow();
    }

    private Keys keysNow() {
      return new Keys(key(file, 1), key(log, 0), key(logIndex, 0));
    }
  }

  /** What the file system knows each file by. Null if it is missing. */
  private record Keys(@Nullable Object file, @Nullable Object log, @Nullable Object logIndex) {}

  SqliteWatch(Path file) {
    this.file = file;
  }

  int timesLost() {
    return timesLost;
  }

  boolean isIntact(Opened files) {
    if (!files.isLost && !files.keys.equals(files.keysNow())) {
      look();
    }
    return !files.isLost;
  }

  /** To be called before a connection is opened. */
  synchronized void look() {
    Opened known = opened;
    if (known == null) {
      return;
    }
    Keys now = known.keysNow();
    // SQLite deletes its side files when the last connection closes.
    boolean isHeldOpen = known.connections > 0;
    if (isHeldOpen ? known.keys.equals(now) : Objects.equals(known.keys.file, now.file)) {
      return;
    }
    if (isHeldOpen) {
      // SQLite would replay the old file's log into the new one. A new log is another process's.
      deleteIfSame(known.logIndex.toFile(), known.keys.logIndex, now.logIndex);
      deleteIfSame(known.log.toFile(), known.keys.log, now.log);
    }
    known.isLost = true;
    opened = null;
    timesLost = timesLost + 1;
    Log.warn(
        "ledger lost",
        () ->
            "The ledger's file %s, or its -wal or -shm file, was deleted, moved or replaced. The holds in it are lost: a repeat of an earlier call may run again. Holdfire goes on with the file at that path."
                .formatted(file));
  }

  synchronized Opened connected() {
    if (opened == null || opened.connections == 0) {
      opened = new Opened();
    }
    opened.connections++;
    return opened;
  }

  synchronized void disconnected(Opened files) {
    files.connections--;
  }

  private static @Nullable Object key(Path path, long leastSize) {
    try {
      BasicFileAttributes found = Files.readAttributes(path, BasicFileAttributes.class);
      return found.size() < leastSize ? null : Objects.requireNonNullElse(found.fileKey(), path);
    } catch (IOException gone) {
      return null;
    }
  }

  /** SQLite keeps its side files beside the target of a link. */
  private static Path realPath(Path file) {
    try {
      return file.toRealPath();
    } catch (IOException gone) {
      return file;
    }
  }

  private static void deleteIfSame(File side, @Nullable Object known, @Nullable Object now) {
    if (known != null && known.equals(now)) {
      side.delete();
    }
  }
}
