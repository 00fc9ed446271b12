package dev.holdfire.agent.weave.check;

import dev.holdfire.agent.weave.find.ClassFiles;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import net.bytebuddy.dynamic.ClassFileLocator;
import org.jspecify.annotations.Nullable;

/** The classes that advice sees: the agent's own, and those of one library's loader. */
public final class Shapes {
  static final String AGENT = "dev/holdfire/";

  private final ClassFileLocator library;
  private final Map<String, Optional<Shape>> byName = new HashMap<>();

  public Shapes(ClassFileLocator library) {
    this.library = library;
  }

  @Nullable Shape of(String internalName) {
    return byName.computeIfAbsent(internalName, this::read).orElse(null);
  }

  /** The type, its superclasses and then all interfaces, which is the order of a JVM's search. */
  Set<Shape> hierarchy(Shape type) {
    Set<Shape> found = new LinkedHashSet<>();
    addHierarchy(type, found);
    return found;
  }

  boolean hasAllSupertypes(Shape type) {
    return hierarchy(type).stream()
        .flatMap(above -> above.supertypes.stream())
        .allMatch(name -> of(name) != null);
  }

  private void addHierarchy(@Nullable Shape type, Set<Shape> found) {
    if (type != null && found.add(type)) {
      for (String above : type.supertypes) {
        addHierarchy(of(above), found);
      }
    }
  }

  private Optional<Shape> read(String internalName) {
    ClassFileLocator files = internalName.startsWith(AGENT) ? ClassFiles.AGENT_CLASSES : library;
    return Optional.ofNullable(ClassFiles.find(files, internalName.replace('/', '.')))
        .map(Shape::new);
  }
}
