package dev.holdfire.agent.cli.scan;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The scanned classes by name. It is a loader only to serve their files, and defines no class. */
final class ClassFiles extends ClassLoader {
  private static final String SUFFIX = ".class";

  /** Two versions of a jar give a name twice. */
  private final Map<String, List<ClassFile>> byName = new TreeMap<>();

  ClassFiles() {
    super("holdfire-scan", getPlatformClassLoader());
  }

  void add(String name, ClassFile file) {
    byName.computeIfAbsent(name, unused -> new ArrayList<>(1)).add(file);
  }

  int count() {
    return byName.size();
  }

  List<ClassFile> named(String binaryName) {
    return byName.getOrDefault(binaryName, List.of());
  }

  void forEach(BiConsumer<String, ClassFile> action) {
    byName.forEach((name, copies) -> copies.forEach(copy -> action.accept(name, copy)));
  }

  @Override
  public @Nullable InputStream getResourceAsStream(String path) {
    List<ClassFile> copies =
        path.endsWith(SUFFIX)
            ? named(path.substring(0, path.length() - SUFFIX.length()).replace('/', '.'))
            : List.of();
    return copies.isEmpty()
        ? super.getResourceAsStream(path)
        : new ByteArrayInputStream(copies.get(0).bytes());
  }
}
