package dev.holdfire.agent.weave.check;

import dev.holdfire.agent.weave.find.ClassFiles;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.FieldVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import org.jspecify.annotations.Nullable;

/** What the JVM needs of a class to link code against it. Names are internal names. */
final class Shape {
  final ClassReader file;
  final String name;

  /** The superclass comes first. */
  final List<String> supertypes = new ArrayList<>();

  /** The access flags of each field and method. */
  final Map<Member, Integer> members = new LinkedHashMap<>();

  record Member(String name, String descriptor) {
    boolean isMethod() {
      return descriptor.startsWith("(");
    }

    // The methods that a record generates are slow to link, and these run at start-up.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Member that
          && name.equals(that.name)
          && descriptor.equals(that.descriptor);
    }

    @Override
    public int hashCode() {
      return name.hashCode() + descriptor.hashCode();
    }
  }

  Shape(byte[] bytes) {
    file = ClassFiles.reader(bytes);
    name = file.getClassName();
    if (file.getSuperName() != null) {
      supertypes.add(file.getSuperName());
    }
    supertypes.addAll(List.of(file.getInterfaces()));
    ClassVisitor lister =
        new ClassVisitor(ClassFiles.ASM) {
          @Override
          public @Nullable FieldVisitor visitField(
              int access, String field, String descriptor, String signature, Object value) {
            members.put(new Member(field, descriptor), access);
            return null;
          }

          @Override
          public @Nullable MethodVisitor visitMethod(
              int access, String method, String descriptor, String signature, String[] thrown) {
            members.put(new Member(method, descriptor), access);
            return null;
          }
        };
    file.accept(lister, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
  }

  boolean is(int flags) {
    return (file.getAccess() & flags) != 0;
  }

  /** Whether it declares the member with any of the flags. */
  boolean declares(Member member, int flags) {
    return (members.getOrDefault(member, 0) & flags) != 0;
  }
}
