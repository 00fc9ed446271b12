package dev.holdfire.agent.weave.find;

import java.io.IOException;
import java.io.UncheckedIOException;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.pool.TypePool;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/** Reads class files without loading a class. */
public final class ClassFiles {
  public static final int ASM = OpenedClassReader.ASM_API;
  public static final ClassFileLocator AGENT_CLASSES =
      ClassFileLocator.ForClassLoader.of(ClassFiles.class.getClassLoader());

  private ClassFiles() {}

  /** Accepts class files that are newer than the bundled ASM. */
  public static ClassReader reader(byte[] bytes) {
    return OpenedClassReader.of(bytes, true);
  }

  /** The class file of this binary name, or null if there is none. */
  public static byte @Nullable [] find(ClassFileLocator files, String name) {
    try {
      ClassFileLocator.Resolution file = files.locate(name);
      return file.isResolved() ? file.resolve() : null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The agent's own classes come last, for an application without the annotations jar. */
  public static TypePool pool(String name, byte[] bytes, ClassFileLocator others) {
    return new TypePool.Default.WithLazyResolution(
        new TypePool.CacheProvider.Simple(),
        new ClassFileLocator.Compound(
            ClassFileLocator.Simple.of(name, bytes), others, AGENT_CLASSES),
        TypePool.Default.ReaderMode.FAST);
  }

  /** Name and descriptor, as the advice of a tool gives them at run time. */
  public static String key(MethodDescription method) {
    return method.getInternalName() + method.getDescriptor();
  }
}
