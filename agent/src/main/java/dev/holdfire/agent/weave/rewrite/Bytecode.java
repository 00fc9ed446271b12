package dev.holdfire.agent.weave.rewrite;

import dev.holdfire.agent.link.HoldfireLink;
import dev.holdfire.agent.weave.find.ClassFiles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.function.UnaryOperator;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.asm.AsmVisitorWrapper;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.VisibilityBridgeStrategy;
import net.bytebuddy.dynamic.scaffold.MethodGraph;
import net.bytebuddy.dynamic.scaffold.TypeValidation;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import net.bytebuddy.matcher.ElementMatchers;
import net.bytebuddy.pool.TypePool;
import net.bytebuddy.utility.AsmClassWriter.FrameComputingClassWriter;

/** Rewrites class files without loading a class or changing its members. */
final class Bytecode {
  private static final int VERSION_OFFSET = 4;

  private Bytecode() {}

  static byte[] apply(AsmVisitorWrapper advice, TypeDescription type, byte[] bytes, TypePool pool) {
    return new ByteBuddy(ClassFileVersion.JAVA_V17)
        .with(TypeValidation.DISABLED)
        .with(MethodGraph.Compiler.ForDeclaredMethods.INSTANCE)
        .with(VisibilityBridgeStrategy.Default.NEVER)
        .with(Implementation.Context.Disabled.Factory.INSTANCE)
        .ignore(ElementMatchers.none())
        .decorate(type, ClassFileLocator.Simple.of(type.getName(), bytes))
        .visit(advice)
        .make(pool)
        .getBytes();
  }

  static byte[] rewrite(byte[] bytes, int readerFlags, UnaryOperator<ClassVisitor> change) {
    ClassReader reader = ClassFiles.reader(bytes);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(change.apply(writer), readerFlags);
    return writer.toByteArray();
  }

  /** A bootstrap method of the link class, which takes one string. */
  static Method bootstrapMethod(String name) {
    try {
      return HoldfireLink.class.getMethod(
          name, MethodHandles.Lookup.class, String.class, MethodType.class, String.class);
    } catch (NoSuchMethodException e) {
      throw new LinkageError("The link class is of another version", e);
    }
  }

  static Handle bootstrap(String name) {
    String descriptor = Type.getMethodDescriptor(bootstrapMethod(name));
    return new Handle(
        Opcodes.H_INVOKESTATIC, Type.getInternalName(HoldfireLink.class), name, descriptor, false);
  }

  /**
   * Raises an old class file to Java 7, the first version with invokedynamic. That version needs
   * stack map frames, which only a Java 6 class file has already.
   *
   * @throws RuntimeException if the frames cannot be computed
   */
  static byte[] fitForInvokeDynamic(byte[] classFile, TypePool pool) {
    int version = ClassFileVersion.ofClassFile(classFile).getMajorVersion();
    if (version >= Opcodes.V1_7) {
      return classFile;
    }
    byte[] raised = classFile.clone();
    ByteBuffer.wrap(raised).putInt(VERSION_OFFSET, Opcodes.V1_7);
    if (version == Opcodes.V1_6) {
      return raised;
    }
    ClassWriter writer = new FrameComputingClassWriter(ClassWriter.COMPUTE_FRAMES, pool);
    ClassFiles.reader(raised).accept(writer, 0);
    return writer.toByteArray();
  }
}
