package dev.holdfire.agent.weave.check;

import dev.holdfire.agent.weave.check.Shape.Member;
import dev.holdfire.agent.weave.find.ClassFiles;
import dev.holdfire.agent.weave.hook.VersionSpecific;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.bytebuddy.jar.asm.AnnotationVisitor;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** The symbols that one method relies on. Code that expects a symbol to be absent is left out. */
final class Uses extends MethodVisitor {
  private static final String VERSION_SPECIFIC = Type.getDescriptor(VersionSpecific.class);
  private static final Set<String> LINKAGE_ERRORS =
      Set.of(
          "java/lang/LinkageError",
          "java/lang/IncompatibleClassChangeError",
          "java/lang/NoClassDefFoundError",
          "java/lang/NoSuchFieldError",
          "java/lang/NoSuchMethodError");

  /** Internal names of the classes that its instructions name. */
  final List<String> classes = new ArrayList<>();

  /** Internal names of the classes in descriptors, which need to exist but not to be public. */
  final List<String> described = new ArrayList<>();

  final List<String> instantiated = new ArrayList<>();
  final List<Use> members = new ArrayList<>();

  private final List<Range> tolerant = new ArrayList<>();
  private final Set<Label> passed = new HashSet<>();
  private boolean isVersionSpecific;

  record Use(String owner, Member member, boolean isStatic, boolean isOfInterface) {}

  private record Range(Label start, Label end) {}

  private Uses() {
    super(ClassFiles.ASM);
  }

  static Uses of(Shape type, Member method) {
    Uses uses = new Uses();
    ClassVisitor finder =
        new ClassVisitor(ClassFiles.ASM) {
          @Override
          public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
            return uses.visitAnnotation(descriptor, visible);
          }

          @Override
          public @Nullable MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            return method.equals(new Member(name, descriptor)) ? uses : null;
          }
        };
    type.file.accept(finder, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    uses.describes(Type.getMethodType(method.descriptor()));
    return uses;
  }

  /** Whether the method or its class is marked so. */
  boolean isVersionSpecific() {
    return isVersionSpecific;
  }

  @Override
  public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
    isVersionSpecific |= descriptor.equals(VERSION_SPECIFIC);
    return null;
  }

  @Override
  public void visitTryCatchBlock(Label start, Label end, Label handler, @Nullable String caught) {
    if (caught != null && LINKAGE_ERRORS.contains(caught)) {
      tolerant.add(new Range(start, end));
    } else if (caught != null) {
      classes.add(caught);
    }
  }

  @Override
  public void visitLabel(Label label) {
    passed.add(label);
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    visitLdcInsn(Type.getObjectType(type));
  }

  @Override
  public void visitLdcInsn(Object constant) {
    if (constant instanceof Type type && !isTolerant()) {
      addClass(type, classes);
    }
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    boolean isStatic = opcode == Opcodes.GETSTATIC || opcode == Opcodes.PUTSTATIC;
    add(new Use(owner, new Member(name, descriptor), isStatic, false));
  }

  @Override
  public void visitMethodInsn(int opcode, String owner, String name, String desc, boolean itf) {
    add(new Use(owner, new Member(name, desc), opcode == Opcodes.INVOKESTATIC, itf));
  }

  @Override
  public void visitInvokeDynamicInsn(String name, String desc, Handle factory, Object... given) {
    if (!factory.getOwner().equals("java/lang/invoke/LambdaMetafactory") || isTolerant()) {
      return;
    }
    describes(Type.getMethodType(desc));
    Member implemented = new Member(name, ((Type) given[0]).getDescriptor());
    add(new Use(Type.getReturnType(desc).getInternalName(), implemented, false, true));
    Handle body = (Handle) given[1];
    add(
        new Use(
            body.getOwner(),
            new Member(body.getName(), body.getDesc()),
            body.getTag() == Opcodes.H_INVOKESTATIC,
            body.isInterface()));
  }

  private void add(Use use) {
    if (isTolerant() || use.owner.startsWith("[")) {
      return;
    }
    members.add(use);
    if (use.member.name().equals("<init>")) {
      instantiated.add(use.owner);
    }
  }

  private void describes(Type method) {
    addClass(method.getReturnType(), described);
    for (Type parameter : method.getArgumentTypes()) {
      addClass(parameter, described);
    }
  }

  private boolean isTolerant() {
    for (Range range : tolerant) {
      if (passed.contains(range.start) && !passed.contains(range.end)) {
        return true;
      }
    }
    return false;
  }

  private static void addClass(Type type, List<String> names) {
    Type element = type.getSort() == Type.ARRAY ? type.getElementType() : type;
    if (element.getSort() == Type.OBJECT) {
      names.add(element.getInternalName());
    }
  }
}
