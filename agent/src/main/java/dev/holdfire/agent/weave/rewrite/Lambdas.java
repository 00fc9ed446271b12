package dev.holdfire.agent.weave.rewrite;

import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.weave.find.ClassFiles;
import java.io.Serializable;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.description.modifier.FieldManifestation;
import net.bytebuddy.description.modifier.Visibility;
import net.bytebuddy.dynamic.scaffold.subclass.ConstructorStrategy;
import net.bytebuddy.implementation.FieldAccessor;
import net.bytebuddy.implementation.MethodCall;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Type;
import net.bytebuddy.matcher.ElementMatchers;

/**
 * The JVM shows a lambda's class to no agent. A lambda that implements a tool is therefore wrapped,
 * where it is made, in an ordinary class, which is woven like any other implementation.
 */
public final class Lambdas {
  private static final String FACTORY = Type.getInternalName(LambdaMetafactory.class);
  private static final int FLAGS_ARGUMENT = 3;

  private final Set<String> interfaces;
  private int ordinal;

  private Lambdas(Set<String> interfaces) {
    this.interfaces = interfaces;
  }

  static byte[] wrap(byte[] bytes, Set<String> interfaces) {
    Lambdas lambdas = new Lambdas(interfaces);
    return Bytecode.rewrite(
        bytes,
        0,
        next ->
            new ClassVisitor(ClassFiles.ASM, next) {
              @Override
              public MethodVisitor visitMethod(
                  int access, String name, String desc, String signature, String[] exceptions) {
                return lambdas.in(super.visitMethod(access, name, desc, signature, exceptions));
              }
            });
  }

  /**
   * Takes a lambda and gives its wrapper.
   *
   * @param site the lambda's number in its class, then any further interfaces, with spaces between
   */
  public static MethodHandle wrapper(MethodHandles.Lookup host, MethodType type, String site) {
    List<String> words = List.of(site.split(" "));
    Class<?> implemented = type.returnType();
    String name = host.lookupClass().getName() + "$HoldfireLambda$" + words.get(0);
    try {
      List<Class<?>> further = new ArrayList<>();
      for (String marker : words.subList(1, words.size())) {
        further.add(host.findClass(marker));
      }
      Class<?> wrapper;
      try {
        wrapper = host.defineClass(generate(name, implemented, further));
      } catch (LinkageError definedByAnotherThread) {
        wrapper = host.findClass(name);
      }
      return host.findConstructor(wrapper, MethodType.methodType(void.class, implemented))
          .asType(type);
    } catch (ReflectiveOperationException | RuntimeException | LinkageError fault) {
      Log.warnOnce("A lambda in " + host.lookupClass().getName() + " is not protected: " + fault);
      return MethodHandles.identity(implemented);
    }
  }

  private static byte[] generate(String name, Class<?> implemented, List<Class<?>> further)
      throws NoSuchMethodException {
    return new ByteBuddy()
        .subclass(implemented, ConstructorStrategy.Default.NO_CONSTRUCTORS)
        .name(name)
        .implement(further)
        .defineField("lambda", implemented, Visibility.PRIVATE, FieldManifestation.FINAL)
        .defineConstructor(Visibility.PUBLIC)
        .withParameters(implemented)
        .intercept(
            MethodCall.invoke(Object.class.getConstructor())
                .andThen(FieldAccessor.ofField("lambda").setsArgumentAt(0)))
        .method(ElementMatchers.isAbstract())
        .intercept(MethodCall.invokeSelf().onField("lambda").withAllArguments())
        // What is serialized is the lambda itself, as without the agent.
        .defineMethod("writeReplace", Object.class, Visibility.PRIVATE)
        .intercept(FieldAccessor.ofField("lambda"))
        .make()
        .getBytes();
  }

  private MethodVisitor in(MethodVisitor next) {
    return new MethodVisitor(ClassFiles.ASM, next) {
      @Override
      public void visitInvokeDynamicInsn(
          String name, String desc, Handle factory, Object... given) {
        super.visitInvokeDynamicInsn(name, desc, factory, given);
        Type made = Type.getReturnType(desc);
        if (!factory.getOwner().equals(FACTORY) || !interfaces.contains(made.getInternalName())) {
          return;
        }
        String site = ++ordinal + furtherInterfaces(given);
        super.visitInvokeDynamicInsn(
            "wrap", Type.getMethodDescriptor(made, made), Bytecode.bootstrap("lambda"), site);
      }
    };
  }

  /** Reads the arguments of {@link LambdaMetafactory#altMetafactory}. */
  private static String furtherInterfaces(Object[] given) {
    int flags = given.length > FLAGS_ARGUMENT ? (int) given[FLAGS_ARGUMENT] : 0;
    StringBuilder names = new StringBuilder();
    if ((flags & LambdaMetafactory.FLAG_SERIALIZABLE) != 0) {
      names.append(' ').append(Serializable.class.getName());
    }
    int markers =
        (flags & LambdaMetafactory.FLAG_MARKERS) == 0 ? 0 : (int) given[FLAGS_ARGUMENT + 1];
    for (int i = 0; i < markers; i++) {
      names.append(' ').append(((Type) given[FLAGS_ARGUMENT + 2 + i]).getClassName());
    }
    return names.toString();
  }
}
