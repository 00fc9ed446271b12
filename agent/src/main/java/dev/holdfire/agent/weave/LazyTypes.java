package dev.holdfire.agent.weave;

import dev.holdfire.agent.engine.LazyType;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.log.Log;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The lazy types that tools may return. Their adapters are loaded beside their libraries. */
public final class LazyTypes {
  /** Subclasses that callers know by name, and that a wrapper would hide. */
  private static final Pattern HAS_METHODS_OF_ITS_OWN =
      Pattern.compile(".*(Connectable|Grouped|Parallel|Subject|Processor|Submission)\\w*");

  private static volatile List<Support> supported = List.of();

  private static final ClassValue<Optional<Adapted>> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected Optional<Adapted> computeValue(Class<?> type) {
          return supported.stream()
              .filter(support -> Classes.supertype(type, support.type) != null)
              .findFirst()
              .flatMap(support -> support.adapt(type.getClassLoader()));
        }
      };

  /**
   * One of them.
   *
   * @param adapters an enum of {@link LazyType}s, in a {@link BesideLibrary} package
   */
  public record Support(String type, Class<? extends LazyType> adapters, String constant) {
    private Optional<Adapted> adapt(@Nullable ClassLoader loader) {
      try {
        Class<?> beside = loader == null ? adapters : AdviceLoader.load(loader, adapters.getName());
        return Optional.of(new Adapted(type, (LazyType) beside.getField(constant).get(null)));
      } catch (ReflectiveOperationException | LinkageError fault) {
        Log.warnOnce("Tools that return a " + type + " are not protected: " + fault);
        return Optional.empty();
      }
    }
  }

  private record Adapted(String name, LazyType type) {}

  private LazyTypes() {}

  /** Called once, before any class is woven. A type comes before those that it implements. */
  public static void support(List<Support> types) {
    supported = List.copyOf(types);
  }

  /** Whether a tool may be declared to return exactly this type. */
  public static boolean isSupported(String type) {
    return supported.stream().anyMatch(support -> support.type.equals(type));
  }

  /** For a plain publisher, a library's own is preferred, which passes its context along. */
  static @Nullable LazyType declared(Class<?> type, @Nullable ClassLoader tool) {
    if (!isSupported(type.getName())) {
      return null;
    }
    if (type.getSimpleName().equals("Publisher")) {
      for (Support support : supported) {
        LazyType stream = streamOf(support.type, type, tool);
        if (stream != null) {
          return stream;
        }
      }
    }
    return of(type);
  }

  /** A value keeps its library's type, also where the declared one is a mere interface. */
  static LazyType narrowed(LazyType declared, Object value, Class<?> returnType) {
    Adapted own = BY_CLASS.get(value.getClass()).orElse(null);
    return own == null || own.name.equals(returnType.getName()) ? declared : own.type;
  }

  static @Nullable LazyType ofUndeclared(Object value) {
    LazyType type = Classes.isJdk(value.getClass()) ? null : of(value.getClass());
    return type == null
            || Classes.descendsFrom(value.getClass(), HAS_METHODS_OF_ITS_OWN.asMatchPredicate())
        ? null
        : type;
  }

  private static @Nullable LazyType of(Class<?> type) {
    return BY_CLASS.get(type).map(Adapted::type).orElse(null);
  }

  private static @Nullable LazyType streamOf(
      String candidate, Class<?> declared, @Nullable ClassLoader tool) {
    try {
      Class<?> type = Class.forName(candidate, false, tool);
      LazyType lazy = declared.isAssignableFrom(type) ? of(type) : null;
      return lazy == null || lazy.isSingle() ? null : lazy;
    } catch (ClassNotFoundException | LinkageError absent) {
      return null;
    }
  }
}
