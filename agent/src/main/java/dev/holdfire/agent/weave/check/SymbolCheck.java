package dev.holdfire.agent.weave.check;

import static net.bytebuddy.jar.asm.Opcodes.ACC_ABSTRACT;
import static net.bytebuddy.jar.asm.Opcodes.ACC_FINAL;
import static net.bytebuddy.jar.asm.Opcodes.ACC_INTERFACE;
import static net.bytebuddy.jar.asm.Opcodes.ACC_PRIVATE;
import static net.bytebuddy.jar.asm.Opcodes.ACC_PROTECTED;
import static net.bytebuddy.jar.asm.Opcodes.ACC_PUBLIC;
import static net.bytebuddy.jar.asm.Opcodes.ACC_STATIC;

import dev.holdfire.agent.weave.check.Shape.Member;
import dev.holdfire.agent.weave.check.Uses.Use;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/**
 * Finds what the JVM would fail to link if a piece of advice ran. It follows the advice's calls
 * method by method, through the integration's own classes, and loads no class.
 */
public final class SymbolCheck {
  private static final String INTEGRATIONS = "dev/holdfire/agent/integration/";
  private static final int MOST_NAMED = 5;
  private static final Member INITIALIZER = new Member("<clinit>", "()V");

  private final Shapes shapes;
  private final Shape advice;
  private final String outermost;
  private final Set<String> followed = new HashSet<>();
  private final Set<String> absentClasses = new LinkedHashSet<>();
  private final Set<String> missing = new LinkedHashSet<>();

  public SymbolCheck(Shapes shapes, Class<?> advice) {
    this.shapes = shapes;
    this.advice = Objects.requireNonNull(shapes.of(Type.getInternalName(advice)));
    int nested = this.advice.name.indexOf('$');
    this.outermost = nested < 0 ? this.advice.name : this.advice.name.substring(0, nested);
    checkClass(this.advice.name);
  }

  /** Adds a method of the advice that the library calls. */
  public void addEntry(String name, String descriptor) {
    follow(advice, new Member(name, descriptor));
  }

  /** What is missing, in words that follow "lacks". */
  public Set<String> missing() {
    return missing;
  }

  /** The internal names of the classes among the missing. */
  public Set<String> absentClasses() {
    return absentClasses;
  }

  /** Ends the sentence "The library is not protected: ". */
  public static String lacking(Set<String> missing) {
    String named = missing.stream().limit(MOST_NAMED).collect(Collectors.joining(", "));
    int more = missing.size() - MOST_NAMED;
    return "this version lacks " + named + (more > 0 ? " and " + more + " more" : "");
  }

  private void follow(Shape type, Member method) {
    if (!followed.add(type.name + "." + method.name() + method.descriptor())) {
      return;
    }
    Uses uses = Uses.of(type, method);
    if (uses.isVersionSpecific()) {
      return;
    }
    checkOwnClass(type);
    uses.described.forEach(this::existing);
    uses.classes.forEach(this::checkClass);
    for (Use use : uses.members) {
      checkMember(type, use);
    }
    for (String made : uses.instantiated) {
      if (isOwn(made)) {
        checkInstance(Objects.requireNonNull(shapes.of(made)));
      }
    }
  }

  /**
   * Null for a class that is absent, and for one of the JDK or the engine, which needs no check.
   */
  private @Nullable Shape existing(String name) {
    if (name.startsWith("java/") || (name.startsWith(Shapes.AGENT) && !isOwn(name))) {
      return null;
    }
    Shape type = shapes.of(name);
    if (type == null) {
      absentClasses.add(name);
      missing.add(shown(name));
    }
    return type;
  }

  private @Nullable Shape checkClass(String name) {
    Shape type = existing(name);
    if (type == null) {
      return null;
    }
    if (isOwn(name)) {
      if (Uses.of(type, INITIALIZER).isVersionSpecific()) {
        return null;
      }
      checkOwnClass(type);
    } else if (!type.is(ACC_PUBLIC)) {
      missing.add("a public " + shown(name));
    }
    return type;
  }

  private void checkOwnClass(Shape type) {
    if (!followed.add(type.name)) {
      return;
    }
    for (String name : type.supertypes) {
      Shape above = checkClass(name);
      boolean isSuperclass = name.equals(type.file.getSuperName());
      if (above != null && (above.is(ACC_FINAL) || above.is(ACC_INTERFACE) == isSuperclass)) {
        missing.add((isSuperclass ? "an open class " : "an interface ") + shown(name));
      }
    }
    follow(type, INITIALIZER);
  }

  private void checkMember(Shape user, Use use) {
    Shape owner = checkClass(use.owner());
    if (owner == null) {
      return;
    }
    Member member = use.member();
    if (member.isMethod() && owner.is(ACC_INTERFACE) != use.isOfInterface()) {
      missing.add((use.isOfInterface() ? "an interface " : "a class ") + shown(owner.name));
    }
    Shape declaring = declaring(owner, member);
    if (declaring == null) {
      // An unreadable supertype may have it, as when a jar is scanned without its dependencies.
      if (shapes.hasAllSupertypes(owner)) {
        missing.add(shown(owner, member));
      }
    } else if (declaring.declares(member, ACC_STATIC) != use.isStatic()) {
      missing.add((use.isStatic() ? "a static " : "a non-static ") + shown(owner, member));
    } else if (isOwn(declaring.name)) {
      if (member.isMethod()) {
        follow(declaring, member);
      }
    } else if (!isAccessible(declaring, member, user)) {
      missing.add("a public " + shown(owner, member));
    }
  }

  private @Nullable Shape declaring(Shape owner, Member member) {
    if (owner.members.containsKey(member)) {
      return owner;
    }
    boolean isInherited = !member.name().equals("<init>");
    for (Shape type : isInherited ? shapes.hierarchy(owner) : Set.<Shape>of()) {
      if (type.members.containsKey(member)) {
        return type;
      }
    }
    return null;
  }

  private boolean isAccessible(Shape declaring, Member member, Shape user) {
    return declaring.declares(member, ACC_PUBLIC)
        || (declaring.declares(member, ACC_PROTECTED)
            && shapes.hierarchy(user).contains(declaring));
  }

  /** The library may call any method that the class inherits, so each must have a body. */
  private void checkInstance(Shape type) {
    if (!followed.add("new " + type.name) || checkClass(type.name) == null) {
      return;
    }
    Set<Shape> hierarchy = shapes.hierarchy(type);
    for (Shape above : hierarchy) {
      for (Member method : above == type ? Set.<Member>of() : above.members.keySet()) {
        boolean isVirtual =
            method.isMethod()
                && !method.name().startsWith("<")
                && !above.declares(method, ACC_STATIC | ACC_PRIVATE);
        if (!isVirtual) {
          continue;
        }
        Shape body = withBody(hierarchy, method);
        if (body == null && !type.is(ACC_ABSTRACT)) {
          missing.add("a default for " + shown(above, method));
        } else if (body != null && body != above && above.declares(method, ACC_FINAL)) {
          missing.add("an open " + shown(above, method));
        } else if (body != null && isOwn(body.name)) {
          follow(body, method);
        }
      }
    }
  }

  private static @Nullable Shape withBody(Set<Shape> hierarchy, Member method) {
    for (Shape type : hierarchy) {
      if (type.members.containsKey(method) && !type.declares(method, ACC_ABSTRACT)) {
        return type;
      }
    }
    return null;
  }

  private boolean isOwn(String name) {
    return name.startsWith(INTEGRATIONS)
        || name.equals(outermost)
        || name.startsWith(outermost + "$");
  }

  private static String shown(Shape owner, Member member) {
    String name = shown(owner.name) + "#" + member.name();
    if (!member.isMethod()) {
      return simple(Type.getType(member.descriptor())) + " " + name;
    }
    String parameters =
        Arrays.stream(Type.getArgumentTypes(member.descriptor()))
            .map(SymbolCheck::simple)
            .collect(Collectors.joining(",", "(", ")"));
    return simple(Type.getReturnType(member.descriptor())) + " " + name + parameters;
  }

  private static String shown(String internalName) {
    return internalName.replace('/', '.');
  }

  private static String simple(Type type) {
    return type.getClassName().substring(type.getClassName().lastIndexOf('.') + 1);
  }
}
