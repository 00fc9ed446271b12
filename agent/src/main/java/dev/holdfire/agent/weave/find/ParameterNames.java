package dev.holdfire.agent.weave.find;

import dev.holdfire.agent.weave.find.Hierarchy.Member;
import java.util.List;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.method.ParameterDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.pool.TypePool;

/** Finds a parameter that a setting names. Class files keep names under -parameters or -g. */
final class ParameterNames {
  static final int NOT_FOUND = -1;

  /** Unlike the usual pool it reads code too, where -g puts the names. */
  private final TypePool pool;

  ParameterNames(ClassFileLocator classFiles) {
    this.pool =
        new TypePool.Default.WithLazyResolution(
            new TypePool.CacheProvider.Simple(), classFiles, TypePool.Default.ReaderMode.EXTENDED);
  }

  /** An override may rename a parameter, so the name in any of the family will do. */
  int indexOf(String nameOrIndex, List<Member> family) {
    if (nameOrIndex.matches("\\d{1,3}")) {
      int index = Integer.parseInt(nameOrIndex);
      return index < family.get(0).parameters().size() ? index : NOT_FOUND;
    }
    for (Member member : family) {
      int index = Hierarchy.orElse(NOT_FOUND, () -> indexIn(member, nameOrIndex));
      if (index != NOT_FOUND) {
        return index;
      }
    }
    return NOT_FOUND;
  }

  private int indexIn(Member member, String name) {
    for (MethodDescription method :
        pool.describe(member.owner().getName()).resolve().getDeclaredMethods()) {
      if (ClassFiles.key(method).equals(member.key())) {
        for (ParameterDescription parameter : method.getParameters()) {
          if (parameter.getName().equals(name)) {
            return parameter.getIndex();
          }
        }
      }
    }
    return NOT_FOUND;
  }
}
