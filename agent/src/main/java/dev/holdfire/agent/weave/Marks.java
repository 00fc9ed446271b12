package dev.holdfire.agent.weave;

import dev.holdfire.Mutating;
import dev.holdfire.ProbeResult;
import dev.holdfire.ReadOnly;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.weave.Hierarchy.Member;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.bytebuddy.description.annotation.AnnotationDescription;
import net.bytebuddy.description.annotation.AnnotationSource;
import net.bytebuddy.description.type.TypeDescription;
import org.jspecify.annotations.Nullable;

/** Finds the annotation that makes a method a tool. */
final class Marks {
  private static final Set<String> OF_OBJECT =
      Set.of("toString[]", "hashCode[]", "equals[java.lang.Object]", "clone[]", "finalize[]");

  private final Hierarchy hierarchy;
  private final List<Mark> onTypes = new ArrayList<>();

  /** A tool annotation, and the type that has it on itself or on a method. */
  record Mark(AnnotationDescription annotation, TypeDescription source) {
    boolean isMutating() {
      return is(annotation, Mutating.class);
    }
  }

  Marks(Hierarchy hierarchy) {
    this.hierarchy = hierarchy;
    // On an annotation the mark is passed on; the annotation's own elements are no tools.
    hierarchy.types.stream()
        .filter(type -> !type.isAnnotation())
        .forEach(type -> collect(type, type, onTypes, new HashSet<>()));
  }

  /** An annotation on any method of the family beats one on a type; then the nearer one wins. */
  @Nullable Mark of(Member member) {
    List<Member> family = hierarchy.family(member);
    List<Mark> marks = new ArrayList<>();
    family.forEach(other -> collect(other.method(), other.owner(), marks, new HashSet<>()));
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
    return member
        .method()
        .getReturnType()
        .asErasure()
        .getName()
        .equals(ProbeResult.class.getName());
  }

  private static boolean canBeCoveredByType(Member member) {
    return member.method().isVirtual()
        && !member.method().isSynthetic()
        && !OF_OBJECT.contains(member.method().getName() + member.parameters())
        && !returnsProbeResult(member);
  }

  private static boolean hasPublicMember(TypeDescription type, List<Member> family) {
    return family.stream()
        .anyMatch(
            member -> member.method().isPublic() && Hierarchy.isSubtype(type, member.owner()));
  }

  private static boolean isOverridden(Mark mark, List<Mark> all) {
    return all.stream()
        .anyMatch(o -> !o.source.equals(mark.source) && Hierarchy.isSubtype(o.source, mark.source));
  }

  /** An annotation that is written directly beats one that another annotation carries. */
  private static void collect(
      AnnotationSource on, TypeDescription source, List<Mark> into, Set<String> seen) {
    List<AnnotationDescription> annotations = on.getDeclaredAnnotations();
    List<Mark> direct =
        annotations.stream()
            .filter(annotation -> is(annotation, Mutating.class) || is(annotation, ReadOnly.class))
            .map(annotation -> new Mark(annotation, source))
            .toList();
    into.addAll(direct);
    if (direct.isEmpty()) {
      for (AnnotationDescription annotation : annotations) {
        TypeDescription carrier = annotation.getAnnotationType();
        if (!carrier.getName().startsWith("java.") && seen.add(carrier.getName())) {
          collect(carrier, source, into, seen);
        }
      }
    }
  }
}
