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
  private static final int CLASS = 7;
  private static final int INVOKE_DYNAMIC = 18;

  public final String name;
  public final List<String> supertypes = new ArrayList<>();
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

  /** Whether its constants have a class whose name begins so. It decodes no text. */
  public boolean namesTypeIn(String prefix) {
    for (int item = 1; item < reader.getItemCount(); item++) {
      int offset = reader.getItem(item);
      if (offset > 0
          && reader.readByte(offset - 1) == CLASS
          && startsWith(reader.getItem(reader.readUnsignedShort(offset)), prefix)) {
        return true;
      }
    }
    return false;
  }

  private boolean startsWith(int text, String prefix) {
    boolean matches = reader.readUnsignedShort(text) >= prefix.length();
    for (int i = 0; matches && i < prefix.length(); i++) {
      matches = reader.readByte(text + 2 + i) == prefix.charAt(i);
    }
    return matches;
  }

  /** Whether it has a method of one of these names. It skips all but the names, for speed. */
  public boolean declaresAny(Set<String> names) {
    char[] buffer = new char[reader.getMaxStringLength()];
    int fields = reader.header + 8 + 2 * reader.readUnsignedShort(reader.header + 6);
    int methods = fields + 2;
    for (int left = reader.readUnsignedShort(fields); left > 0; left--) {
      methods = endOfMember(methods);
    }
    int method = methods + 2;
    for (int left = reader.readUnsignedShort(methods); left > 0; left--) {
      if (names.contains(reader.readUTF8(method + 2, buffer))) {
        return true;
      }
      method = endOfMember(method);
    }
    return false;
  }

  /** A field or method has three numbers, and then its attributes, each with its length. */
  private int endOfMember(int member) {
    int end = member + 8;
    for (int left = reader.readUnsignedShort(member + 6); left > 0; left--) {
      end += 6 + reader.readInt(end + 2);
    }
    return end;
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
