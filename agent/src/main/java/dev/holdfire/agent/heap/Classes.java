package dev.holdfire.agent.heap;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reflection on the application's classes. They are matched by name: any loader may own them. */
public final class Classes {
  /** What the generators of Spring, Guice, Hibernate, Mockito, CDI and Micronaut put in a name. */
  private static final List<String> PROXY_MARKS =
      List.of(
          "CGLIB$$",
          "$$EnhancerBy",
          "_$$_",
          "$ByteBuddy$",
          "$HibernateProxy",
          "$MockitoMock$",
          "$$Quarkus",
          "$$CDIWrapper",
          "$$Owb",
          "$Definition$Intercepted");

  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          List<Field> fields = new ArrayList<>();
          for (Class<?> level = type; level != null; level = level.getSuperclass()) {
            List<Field> declared = new ArrayList<>(List.of(level.getDeclaredFields()));
            declared.removeIf(field -> Modifier.isStatic(field.getModifiers()));
            declared.sort(Comparator.comparing(Field::getName));
            for (Field field : declared) {
              open(field, level);
              fields.add(field);
            }
          }
          return List.copyOf(fields);
        }
      };

  private static volatile Consumer<Class<?>> packageOpener = type -> {};

  private static volatile boolean hasLoaded;

  private Classes() {}

  /** The application is loading a class. */
  public static void noteLoading() {
    hasLoaded = true;
  }

  /** Whether the application has loaded a class since this was last asked. */
  public static boolean wereLoadedMeanwhile() {
    boolean any = hasLoaded;
    hasLoaded = false;
    return any;
  }

  /** Sets how the package of a class in a closed module is opened, to the agent alone. */
  public static void openPackagesWith(Consumer<Class<?>> opener) {
    packageOpener = opener;
  }

  public static <T extends AccessibleObject> T open(T member, Class<?> owner) {
    if (!member.trySetAccessible()) {
      packageOpener.accept(owner);
      member.setAccessible(true);
    }
    return member;
  }

  /**
   * All instance fields, ready to read: a subclass's first, then by name.
   *
   * @throws LinkageError if the type of a field is missing
   */
  public static List<Field> fields(Class<?> type) {
    return FIELDS.get(type);
  }

  /** The first field that has one of these names. */
  public static @Nullable Field field(Class<?> type, String... names) {
    List<String> wanted = List.of(names);
    for (Field field : fields(type)) {
      if (wanted.contains(field.getName())) {
        return field;
      }
    }
    return null;
  }

  public static @Nullable Object read(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** For a library that the agent cannot be compiled against. Null if there is no such field. */
  public static @Nullable Object readField(Object owner, String name) {
    Field field = field(owner.getClass(), name);
    return field == null ? null : read(field, owner);
  }

  /** Whether the class, or a superclass, has a matching name. */
  public static boolean descendsFrom(Class<?> type, Predicate<String> name) {
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      if (name.test(level.getName())) {
        return true;
      }
    }
    return false;
  }

  /** The class itself, or the superclass or interface of this name. */
  public static @Nullable Class<?> supertype(@Nullable Class<?> type, String name) {
    if (type == null || type.getName().equals(name)) {
      return type;
    }
    Class<?> found = supertype(type.getSuperclass(), name);
    for (Class<?> implemented : type.getInterfaces()) {
      found = found != null ? found : supertype(implemented, name);
    }
    return found;
  }

  public static boolean isJdk(Class<?> type) {
    return isJdk(type.getClassLoader());
  }

  public static boolean isJdk(@Nullable ClassLoader loader) {
    return loader == null || loader == ClassLoader.getPlatformClassLoader();
  }

  public static boolean isProxy(Class<?> type) {
    return Proxy.isProxyClass(type) || isProxyName(type.getName());
  }

  public static boolean isProxyName(String className) {
    for (String mark : PROXY_MARKS) {
      if (className.contains(mark)) {
        return true;
      }
    }
    return className.endsWith("_ClientProxy") || className.endsWith("_Subclass");
  }
}
