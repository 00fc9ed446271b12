package dev.holdfire.agent.weave.find;

import dev.holdfire.Mutating;
import dev.holdfire.ProbeResult;
import dev.holdfire.ReadOnly;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.weave.find.Hierarchy.Member;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import net.bytebuddy.description.annotation.AnnotationDescription;
import net.bytebuddy.description.annotation.AnnotationSource;
import net.bytebuddy.description.type.TypeDescription;
import org.jspecify.annotations.Nullable;

/** Finds the annotation that makes a method a tool. */
final class Marks {
  static final Set<String> TYPES = Set.of(Mutating.class.getName(), ReadOnly.class.getName());

  private static final Set<String> OF_OBJECT =
      Set.of("toString[]", "hashCode[]", "equals[java.lang.Object]", "clone[]", "finalize[]");

  private final Hierarchy hierarchy;
  private final List<Mark> onTypes = new ArrayList<>();

  /** A tool annotation, and the type that has it on itself or on a method. */
  record Mark(AnnotationDescription annotation, TypeDescription source) {
    boolean isMutating() {
      return is(annotation, Mutating.class);
    }

    /** Empty if it declares none. */
    String name() {
      return Hierarchy.orElse("", () -> annotation.getValue("name").resolve(String.class)).strip();
    }
  }

  Marks(Hierarchy hierarchy) {
    this.hierarchy = hierarchy;
    // On an annotation the mark is passed on; the annotation's own elements are no tools.
    hierarchy.types.stream()
        .filter(type -> !type.isAnnotation())
        .forEach(type -> collect(type, type, onTypes));
  }

  /** An annotation on any method of the family beats one on a type; then the nearer one wins. */
  @Nullable Mark of(Member member) {
    List<Member> family = hierarchy.family(member);
    List<Mark> marks = new ArrayList<>();
    family.forEach(other -> collect(other.method(), other.owner(), marks));
    if (marks.isEmpty() && canBeCoveredByType(member)) {
      onTypes.stream().filter(mark -> hasPublicMember(mark.source, family)).forEach(marks::add);
    }
    List<Mark> nearest = marks.stream().filter(mark -> !isOverridden(mark, marks)).toList();
    List<Mark> writes = nearest.stream().filter(Mark::isMutating).toList();
    if (!writes.isEmpty() && writes.size() < nearest.size()) {
      Log.warnOnce(
          member.signature(writes.get(0).source.getName())
              + " is marked both @Mutating and @ReadOnly, and is treated as mutating. Remove one.");
    }
    return nearest.isEmpty() ? null : writes.isEmpty() ? nearest.get(0) : writes.get(0);
  }

  static boolean is(AnnotationDescription annotation, Class<?> type) {
    return annotation.getAnnotationType().getName().equals(type.getName());
  }

  static boolean returnsProbeResult(Member member) {
    if (member.isSuspend()) {
      String continuation = "L" + ProbeResult.class.getName().replace('.', '/') + ";>;)";
      return Objects.toString(member.method().getGenericSignature()).contains(continuation);
    }
    return member
        .method()
        .getReturnType()
        .asErasure()
        .getName()
        .equals(ProbeResult.class.getName());
  }

  static boolean canBeCoveredByType(Member member) {
    return member.method().isVirtual() && isOrdinary(member);
  }

  /** False for what nobody means by "all methods": a compiler's own, Object's, and probes. */
  static boolean isOrdinary(Member member) {
    return !member.method().isSynthetic()
        && !OF_OBJECT.contains(member.method().getName() + member.parameters())
        && !returnsProbeResult(member);
  }

  static boolean hasPublicMember(TypeDescription type, List<Member> family) {
    return family.stream()
        .anyMatch(member -> member.method().isPublic() && member.isMemberOf(type));
  }

  /** An annotation that is written directly beats one that another annotation carries. */
  static List<AnnotationDescription> find(AnnotationSource on, Set<String> types) {
    List<AnnotationDescription> found = new ArrayList<>();
    find(on, types, found, new HashSet<>());
    return found;
  }

  private static boolean isOverridden(Mark mark, List<Mark> all) {
    return all.stream()
        .anyMatch(o -> !o.source.equals(mark.source) && Hierarchy.isSubtype(o.source, mark.source));
  }

  private static void collect(AnnotationSource on, TypeDescription source, List<Mark> into) {
    find(on, TYPES).forEach(annotation -> into.add(new Mark(annotation, source)));
  }

  private static void find(
      AnnotationSource on, Set<String> types, List<AnnotationDescription> into, Set<String> seen) {
    List<AnnotationDescription> annotations = on.getDeclaredAnnotations();
    List<AnnotationDescription> direct =
        annotations.stream()
            .filter(annotation -> types.contains(annotation.getAnnotationType().getName()))
            .toList();
    into.addAll(direct);
    if (direct.isEmpty()) {
      for (AnnotationDescription annotation : annotations) {
        TypeDescription carrier = annotation.getAnnotationType();
        if (!carrier.getName().startsWith("java.")
            && !CommonLibraries.have(carrier.getInternalName())
            && seen.add(carrier.getName())) {
          find(carrier, types, into, seen);
        }
      }
    }
  }
}
