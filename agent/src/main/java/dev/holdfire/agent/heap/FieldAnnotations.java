package dev.holdfire.agent.heap;

import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Which fields are no part of a call's identity. Reflection drops an annotation whose class is not
 * on the class path, so what the class files said is noted here as they load.
 */
public final class FieldAnnotations {
  private static final Set<String> LEFT_OUT =
      Set.of("dev.holdfire.Incidental", "com.google.errorprone.annotations.concurrent.LazyInit");
  private static final WeakIdentityMap<ClassLoader, Set<String>> NOTED = new WeakIdentityMap<>();

  private FieldAnnotations() {}

  public static void note(ClassLoader loader, String className, String field, String annotation) {
    if (LEFT_OUT.contains(annotation)) {
      NOTED.computeIfAbsent(loader, ConcurrentHashMap::newKeySet).add(className + "#" + field);
    }
  }

  public static boolean isLeftOut(Field field) {
    Class<?> owner = field.getDeclaringClass();
    Set<String> noted = Classes.isJdk(owner) ? null : NOTED.get(owner.getClassLoader());
    if (noted != null && noted.contains(owner.getName() + "#" + field.getName())) {
      return true;
    }
    for (Annotation annotation : field.getDeclaredAnnotations()) {
      if (LEFT_OUT.contains(annotation.annotationType().getName())) {
        return true;
      }
    }
    return false;
  }
}
