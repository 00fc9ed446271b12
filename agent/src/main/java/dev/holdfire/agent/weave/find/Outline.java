package dev.holdfire.agent.weave.find;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import net.bytebuddy.jar.asm.AnnotationVisitor;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.FieldVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import org.jspecify.annotations.Nullable;

/** The little of a class file that tells whether it could have a tool. Names are internal names. */
public final class Outline {
  private static final int INVOKE_DYNAMIC = 18;

  public final String name;
  final List<String> supertypes = new ArrayList<>();
  private final ClassReader reader;

  public Outline(byte[] bytes) {
    reader = ClassFiles.reader(bytes);
    name = reader.getClassName();
    if (reader.getSuperName() != null) {
      supertypes.add(reader.getSuperName());
    }
    supertypes.addAll(List.of(reader.getInterfaces()));
  }

  /** On the class and on its methods. Those on fields go to the consumer, by the field's name. */
  Set<String> annotations(BiConsumer<String, String> onField) {
    Set<String> found = new HashSet<>();
    MethodVisitor onMethods =
        new MethodVisitor(ClassFiles.ASM) {
          @Override
          public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
            found.add(internalName(descriptor, 0));
            return null;
          }
        };
    ClassVisitor onClass =
        new ClassVisitor(ClassFiles.ASM) {
          @Override
          public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
            return onMethods.visitAnnotation(descriptor, visible);
          }

          @Override
          public FieldVisitor visitField(
              int access, String field, String type, String signature, Object value) {
            return new FieldVisitor(ClassFiles.ASM) {
              @Override
              public @Nullable AnnotationVisitor visitAnnotation(
                  String descriptor, boolean visible) {
                onField.accept(field, internalName(descriptor, 0).replace('/', '.'));
                return null;
              }
            };
          }

          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            return onMethods;
          }
        };
    reader.accept(onClass, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
    return found;
  }

  List<String> methodNames() {
    List<String> found = new ArrayList<>();
    ClassVisitor lister =
        new ClassVisitor(ClassFiles.ASM) {
          @Override
          public @Nullable MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            found.add(name);
            return null;
          }
        };
    reader.accept(lister, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
    return found;
  }

  /** The types that its invokedynamic instructions make: the interfaces of its lambdas. */
  public Set<String> lambdaTypes() {
    Set<String> found = new HashSet<>();
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int item = 1; item < reader.getItemCount(); item++) {
      int offset = reader.getItem(item);
      if (offset > 0 && reader.readByte(offset - 1) == INVOKE_DYNAMIC) {
        int nameAndType = reader.getItem(reader.readUnsignedShort(offset + 2));
        String descriptor = reader.readUTF8(nameAndType + 2, buffer);
        int result = descriptor.lastIndexOf(')') + 1;
        if (descriptor.charAt(result) == 'L') {
          found.add(internalName(descriptor, result));
        }
      }
    }
    return found;
  }

  private static String internalName(String descriptor, int from) {
    return descriptor.substring(from + 1, descriptor.length() - 1);
  }
}
