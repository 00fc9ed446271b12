package dev.holdfire.agent.cli.scan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.holdfire.agent.cli.CommandFailure;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.weave.Survey;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Collects the class files of jars, folders and the archives inside them. */
final class Inputs implements AutoCloseable {
  private static final int MAX_DEPTH = 8;
  private static final int MAX_ARCHIVES = 10_000;
  private static final int MAX_CLASSES = 1_000_000;
  private static final int MAX_CLASS_MB = 16;
  private static final int MAX_NESTED_MB = 1_024;
  private static final int MAX_UNPACKED_MB = 8_192;
  private static final long MB = 1 << 20;

  private final ClassFiles classes = new ClassFiles();
  private final List<String> problems = new ArrayList<>();
  private final List<ZipFile> archives = new ArrayList<>();
  private final Set<Path> seen = new HashSet<>();
  private long unpacked;
  private int classFiles;

  ClassFiles classes() {
    return classes;
  }

  /** Archives and folders inside the given ones that could not be read. */
  List<String> problems() {
    return problems;
  }

  /** Throws if the path itself cannot be read, or a limit is passed. */
  void add(Path path) {
    if (!Files.isDirectory(path) && !Files.isRegularFile(path)) {
      throw badInput(path + (Files.exists(path) ? " is no jar or folder." : " does not exist."));
    }
    try {
      if (Files.isDirectory(path)) {
        addFolder(path);
      } else {
        addFile(path, path.toString());
      }
    } catch (IOException e) {
      throw badInput(unreadable(path.toString(), e));
    }
  }

  @Override
  public void close() throws IOException {
    for (ZipFile archive : archives) {
      archive.close();
    }
  }

  private void addFolder(Path folder) throws IOException {
    List<Path> files = new ArrayList<>();
    Files.walkFileTree(
        folder,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            String name = file.toString().replace('\\', '/');
            if (attributes.isRegularFile() && (isClass(name) || isArchive(name))) {
              files.add(file);
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException fault) {
            if (!(fault instanceof FileSystemLoopException)) {
              problems.add(unreadable(file.toString(), fault));
            }
            return FileVisitResult.CONTINUE;
          }
        });
    Collections.sort(files);
    for (Path file : files) {
      try {
        addFile(file, folder.toString());
      } catch (IOException e) {
        problems.add(unreadable(file.toString(), e));
      }
    }
  }

  private void addFile(Path file, String folder) throws IOException {
    if (!seen.add(file.toRealPath())) {
      return;
    }
    if (file.toString().endsWith(".class")) {
      addClass(file.toString(), new ClassFile(folder, () -> Files.newInputStream(file)));
    } else {
      addArchive(open(file, ZipFile.OPEN_READ), file.toString(), 0);
    }
  }

  private void addArchive(ZipFile archive, String where, int depth) throws IOException {
    for (ZipEntry entry : Collections.list(archive.entries())) {
      String inside = where + "!/" + entry.getName();
      if (isClass(entry.getName())) {
        addClass(inside, new ClassFile(where, () -> archive.getInputStream(entry)));
      } else if (isArchive(entry.getName())) {
        try {
          addNested(archive, entry, inside, depth + 1);
        } catch (IOException e) {
          problems.add(unreadable(inside, e));
        }
      }
    }
  }

  /** Through a temporary file: a stream would miss a truncated end, and could be read only once. */
  private void addNested(ZipFile outer, ZipEntry entry, String where, int depth)
      throws IOException {
    limit(depth, MAX_DEPTH, where + " lies inside", "archives");
    limit(megabytes(entry.getSize()), MAX_NESTED_MB, where + " takes", "MB");
    Path copy = temporaryFile();
    ZipFile nested;
    try {
      try (InputStream in = outer.getInputStream(entry);
          OutputStream out = Files.newOutputStream(copy)) {
        long size = 0;
        byte[] part = new byte[1 << 16];
        for (int count = in.read(part); count >= 0; count = in.read(part)) {
          size += count;
          limit(megabytes(size), MAX_NESTED_MB, where + " takes", "MB");
          countUnpacked(count);
          out.write(part, 0, count);
        }
      }
      nested = open(copy, ZipFile.OPEN_READ | ZipFile.OPEN_DELETE);
    } catch (IOException | CommandFailure e) {
      Files.deleteIfExists(copy);
      throw e;
    }
    addArchive(nested, where, depth);
  }

  private static Path temporaryFile() {
    try {
      return Files.createTempFile("holdfire-scan", ".jar");
    } catch (IOException e) {
      throw badInput(
          "Cannot unpack nested jars in %s. Name a writable folder with -Djava.io.tmpdir."
              .formatted(System.getProperty("java.io.tmpdir")));
    }
  }

  private void addClass(String where, ClassFile file) throws IOException {
    limit(++classFiles, MAX_CLASSES, "There are", "classes");
    byte[] bytes;
    try (InputStream in = file.source().open()) {
      bytes = in.readNBytes((int) (MAX_CLASS_MB * MB) + 1);
    }
    limit(megabytes(bytes.length), MAX_CLASS_MB, where + " takes", "MB");
    countUnpacked(bytes.length);
    try {
      classes.add(Survey.nameOf(bytes), file);
    } catch (RuntimeException notAClass) {
      Log.warnOnce("Skipping " + where + ", which no JVM could load: it is no valid class file.");
    }
  }

  private ZipFile open(Path file, int mode) throws IOException {
    limit(archives.size() + 1L, MAX_ARCHIVES, "There are", "archives");
    // Latin-1 reads any name that is not marked as UTF-8.
    ZipFile archive = new ZipFile(file.toFile(), mode, ISO_8859_1);
    archives.add(archive);
    return archive;
  }

  private void countUnpacked(int bytes) {
    unpacked += bytes;
    limit(megabytes(unpacked), MAX_UNPACKED_MB, "The input unpacks to", "MB");
  }

  private static long megabytes(long bytes) {
    return (bytes + MB - 1) / MB;
  }

  private static void limit(long amount, int most, String problem, String unit) {
    if (amount > most) {
      throw badInput(problem + " more than " + most + " " + unit + ", which is the limit of scan.");
    }
  }

  /** Other versions of a class have the same tools, and macOS leaves "._" files beside each. */
  private static boolean isClass(String path) {
    return path.endsWith(".class")
        && !path.endsWith("module-info.class")
        && !path.contains("META-INF/versions/")
        && !path.contains("/._");
  }

  private static boolean isArchive(String path) {
    String lower = path.toLowerCase(Locale.ROOT);
    return (lower.endsWith(".jar") || lower.endsWith(".war") || lower.endsWith(".ear"))
        && !path.contains("/._");
  }

  private static String unreadable(String where, IOException fault) {
    if (fault instanceof ZipException) {
      return where + " is corrupt, or is no jar (" + fault.getMessage() + ").";
    }
    // These say no more than the path.
    String reason =
        fault instanceof FileSystemException
            ? fault.getClass().getSimpleName()
            : fault.getMessage();
    return where + " cannot be read (" + reason + ").";
  }

  private static CommandFailure badInput(String message) {
    return new CommandFailure(CommandFailure.BAD_INPUT, message);
  }
}
