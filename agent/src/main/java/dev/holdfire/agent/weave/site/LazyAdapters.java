package dev.holdfire.agent.weave.site;

import dev.holdfire.agent.engine.signal.LazyType;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.weave.check.Shapes;
import dev.holdfire.agent.weave.check.SymbolCheck;
import dev.holdfire.agent.weave.hook.LazyTypes;
import dev.holdfire.agent.weave.hook.SuspendFunctions;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import net.bytebuddy.dynamic.ClassFileLocator;
import org.jspecify.annotations.Nullable;

/** Finds the adapter of a lazy type, which is loaded beside its library. */
final class LazyAdapters {
  /** Subclasses that callers know by name, and that a wrapper would hide. */
  private static final Pattern HAS_METHODS_OF_ITS_OWN =
      Pattern.compile(
          ".*(Connectable|Grouped|Parallel|Subject|Processor|Submission|SharedFlow|StateFlow)\\w*");

  private static final ClassValue<Optional<Adapted>> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected Optional<Adapted> computeValue(Class<?> type) {
          return LazyTypes.supported().stream()
              .filter(support -> Classes.supertype(type, support.type()) != null)
              .findFirst()
              .flatMap(support -> adapt(support, type.getClassLoader()));
        }
      };

  /** By class of adapters. Its initializer makes them, so the check reaches all their methods. */
  private static final ClassValue<Set<String>> MISSING =
      new ClassValue<>() {
        @Override
        protected Set<String> computeValue(Class<?> adapters) {
          ClassLoader library = adapters.getClassLoader().getParent();
          Shapes shapes = new Shapes(ClassFileLocator.ForClassLoader.of(library));
          SymbolCheck check = new SymbolCheck(shapes, adapters);
          // A class that has no file may load all the same, as not every loader serves its files.
          boolean lacksOnlyFiles =
              check.absentClasses().stream().anyMatch(name -> loads(name, library));
          return lacksOnlyFiles ? Set.of() : check.missing();
        }
      };

  private record Adapted(String name, LazyType type) {}

  private LazyAdapters() {}

  /** For a plain publisher, a library's own is preferred, which passes its context along. */
  static @Nullable LazyType declared(Class<?> type, @Nullable ClassLoader tool) {
    if (!LazyTypes.isSupported(type.getName())) {
      return null;
    }
    if (type.getSimpleName().equals("Publisher")) {
      for (LazyTypes.Support support : LazyTypes.supported()) {
        LazyType stream = streamOf(support.type(), type, tool);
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

  /** For the suspend functions of this class. Null if they cannot be guarded. */
  static @Nullable SuspendFunctions suspendFunctionsOf(Class<?> type) {
    try {
      Class<?> adapter =
          AdviceLoader.load(type.getClassLoader(), LazyTypes.suspendFunctions().getName());
      return (SuspendFunctions) Objects.requireNonNull(adapter.getEnumConstants())[0];
    } catch (ClassNotFoundException | RuntimeException | LinkageError fault) {
      Log.warnOnce("The suspend functions of " + type.getName() + " are not protected: " + fault);
      return null;
    }
  }

  private static Optional<Adapted> adapt(LazyTypes.Support support, @Nullable ClassLoader loader) {
    Class<?> adapters = support.adapters();
    try {
      Class<?> beside = loader == null ? adapters : AdviceLoader.load(loader, adapters.getName());
      Set<String> missing = MISSING.get(beside);
      if (!missing.isEmpty()) {
        return notProtected(support, SymbolCheck.lacking(missing));
      }
      LazyType adapter = (LazyType) beside.getField(support.constant()).get(null);
      return Optional.of(new Adapted(support.type(), adapter));
    } catch (ReflectiveOperationException | LinkageError fault) {
      return notProtected(support, fault.toString());
    }
  }

  private static Optional<Adapted> notProtected(LazyTypes.Support support, String obstacle) {
    Log.warnOnce("Tools that return a " + support.type() + " are not protected: " + obstacle + ".");
    return Optional.empty();
  }

  private static boolean loads(String internalName, ClassLoader loader) {
    try {
      Class.forName(internalName.replace('/', '.'), false, loader);
      return true;
    } catch (ClassNotFoundException | LinkageError absent) {
      return false;
    }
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
