package dev.holdfire.agent.weave.find;

import dev.holdfire.agent.weave.hook.SuspendFunctions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;

/** A type's supertypes and methods as that type sees them, with type variables filled in. */
public final class Hierarchy {
  /** The type itself, its superclasses, then interfaces. */
  final List<TypeDescription> types = new ArrayList<>();

  /** In the order of {@link #types}, without bridges and constructors. */
  final List<Member> members = new ArrayList<>();

  private final Map<String, List<Member>> byName = new HashMap<>();

  /** One declaration of a method. */
  record Member(TypeDescription owner, MethodDescription method, List<String> seenParameters) {
    String key() {
      return ClassFiles.key(method);
    }

    /** Without the continuation of a suspend function, which its source does not show. */
    List<String> parameters() {
      List<String> all = parametersOf(method);
      return isSuspend() ? all.subList(0, all.size() - 1) : all;
    }

    boolean isSuspend() {
      return SuspendFunctions.isSuspend(method.getDescriptor());
    }

    /** For messages, and as a tool's identity. */
    String signature(String className) {
      return className + "#" + method.getName() + "(" + String.join(",", parameters()) + ")";
    }

    boolean isMemberOf(TypeDescription type) {
      return isSubtype(type, owner);
    }

    boolean takesSameParameters(Member other) {
      return seenParameters.equals(other.seenParameters) || parameters().equals(other.parameters());
    }

    private boolean isSameAs(Member other) {
      return owner.equals(other.owner) && key().equals(other.key());
    }

    private boolean overrides(Member other) {
      MethodDescription that = other.method;
      return method.getName().equals(that.getName())
          && method.isVirtual()
          && that.isVirtual()
          && (!that.isPackagePrivate() || owner.isSamePackage(other.owner))
          && takesSameParameters(other);
    }
  }

  Hierarchy(TypeDescription type) {
    Set<String> seen = new HashSet<>();
    List<TypeDescription.Generic> classes = new ArrayList<>();
    add(type, type.getDeclaredMethods());
    for (TypeDescription.Generic level = type.getSuperClass();
        level != null && seen.add(level.asErasure().getName()) && isReadable(level);
        level = level.getSuperClass()) {
      classes.add(level);
      add(level.asErasure(), level.getDeclaredMethods());
    }
    addInterfaces(type.getInterfaces(), seen);
    classes.forEach(level -> addInterfaces(level.getInterfaces(), seen));
  }

  /** The member and all that it overrides or implements, or that override it, nearest first. */
  List<Member> family(Member member) {
    return byName.getOrDefault(member.method.getName(), List.of()).stream()
        .filter(other -> other.isSameAs(member) || member.overrides(other))
        .toList();
  }

  /** Whether a method outside its family has its name. */
  boolean isOverloaded(Member member) {
    return byName.getOrDefault(member.method.getName(), List.of()).size() > family(member).size();
  }

  /** Whether a type is, or descends from, one of these. False where a class file is missing. */
  public static boolean isAny(TypeDescription type, Set<String> names) {
    if (names.contains(type.getName())) {
      return true;
    }
    if (type.isPrimitive() || type.isArray()) {
      return false;
    }
    return orElse(
        false,
        () -> {
          List<TypeDescription> above = new ArrayList<>(type.getInterfaces().asErasures());
          TypeDescription.Generic superClass = type.getSuperClass();
          if (superClass != null) {
            above.add(superClass.asErasure());
          }
          return above.stream().anyMatch(supertype -> isAny(supertype, names));
        });
  }

  static boolean isSubtype(TypeDescription type, TypeDescription of) {
    return isAny(type, Set.of(of.getName()));
  }

  /** Descriptions are lazy, and throw when they meet a type that is not on the class path. */
  static <T> T orElse(T fallback, Supplier<T> lookUp) {
    try {
      return lookUp.get();
    } catch (IllegalStateException | IllegalArgumentException missing) {
      return fallback;
    }
  }

  private void addInterfaces(List<TypeDescription.Generic> interfaces, Set<String> seen) {
    for (TypeDescription.Generic type : interfaces) {
      if (seen.add(type.asErasure().getName()) && isReadable(type)) {
        add(type.asErasure(), type.getDeclaredMethods());
        addInterfaces(type.getInterfaces(), seen);
      }
    }
  }

  private void add(TypeDescription owner, List<? extends MethodDescription> methods) {
    types.add(owner);
    for (MethodDescription method : methods) {
      // Kotlin moves the body of an open suspend function there, and copies its annotations.
      boolean isMovedBody = method.isStatic() && method.getName().endsWith("$suspendImpl");
      if (method.isMethod() && !method.isBridge() && !isMovedBody) {
        MethodDescription declared = method.asDefined();
        List<String> seen = orElse(parametersOf(declared), () -> parametersOf(method));
        Member member = new Member(owner, declared, seen);
        members.add(member);
        byName.computeIfAbsent(declared.getName(), name -> new ArrayList<>()).add(member);
      }
    }
  }

  private static boolean isReadable(TypeDescription.Generic type) {
    return orElse(false, () -> type.asErasure().getDeclaredMethods() != null);
  }

  private static List<String> parametersOf(MethodDescription method) {
    return method.getParameters().asTypeList().asErasures().stream()
        .map(TypeDescription::getActualName)
        .toList();
  }
}
