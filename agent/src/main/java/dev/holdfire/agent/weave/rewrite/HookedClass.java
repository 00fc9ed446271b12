package dev.holdfire.agent.weave.rewrite;

import dev.holdfire.agent.weave.find.ClassFiles;
import dev.holdfire.agent.weave.hook.Hook;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.AsmVisitorWrapper;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.scaffold.TypeInitializer;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.auxiliary.AuxiliaryType;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.matcher.ElementMatchers;
import net.bytebuddy.pool.TypePool;

/** One class of a library, as hooks are added to it. */
final class HookedClass {
  private static final Map<Class<?>, Advice> INLINED = new ConcurrentHashMap<>();

  /** Reflection on advice would load the JDK's classes in its signatures, before they are woven. */
  private static final TypePool AGENT =
      TypePool.Default.WithLazyResolution.of(ClassFiles.AGENT_CLASSES);

  final TypeDescription type;
  private final TypePool pool;
  private final AroundAdvice aroundAdvice;
  private final List<AsmVisitorWrapper> around = new ArrayList<>();
  private byte[] bytes;

  HookedClass(String name, byte[] bytes, AroundAdvice advice) {
    this.aroundAdvice = advice;
    this.pool = advice.pool;
    this.type = pool.describe(name).resolve();
    this.bytes = bytes;
  }

  /** The hook itself, where it is marked as optional. */
  static Hook plain(Hook hook) {
    return hook instanceof Hook.WherePresent optional ? optional.hook() : hook;
  }

  List<? extends MethodDescription> methodsOf(Hook hook) {
    return type.getDeclaredMethods()
        .filter(hook.methods())
        .filter(ElementMatchers.not(ElementMatchers.isBridge()));
  }

  /** Returns false if the class lacks the hook's place. */
  boolean add(Hook hook) {
    List<? extends MethodDescription> methods = methodsOf(hook);
    if (methods.isEmpty()) {
      return false;
    }
    bytes = Bytecode.fitForInvokeDynamic(bytes, pool);
    if (plain(hook) instanceof Hook.AtCall atCall) {
      byte[] woven = CallSiteAdvice.insert(bytes, atCall, methods, describe(atCall.advice()));
      bytes = woven == null ? bytes : woven;
      return woven != null;
    }
    around.add(adviceOf(plain(hook)).on(ElementMatchers.anyOf(methods)));
    return true;
  }

  /**
   * Like {@link #add}, but also puts advice around an empty body, which costs much less than
   * weaving the class.
   *
   * @throws IllegalStateException if the advice needs a field or a parameter that is not there
   */
  boolean rehearse(Hook hook) {
    if (plain(hook) instanceof Hook.AtCall || methodsOf(hook).isEmpty()) {
      return add(hook);
    }
    bytes = Bytecode.fitForInvokeDynamic(bytes, pool);
    Advice advice = adviceOf(plain(hook));
    Implementation.Context context =
        Implementation.Context.Disabled.Factory.INSTANCE.make(
            type,
            new AuxiliaryType.NamingStrategy.Suffixing("unused"),
            TypeInitializer.None.INSTANCE,
            ClassFileVersion.JAVA_V17,
            ClassFileVersion.JAVA_V17,
            Implementation.Context.FrameGeneration.DISABLED);
    for (MethodDescription method : methodsOf(hook)) {
      MethodVisitor nowhere = new MethodVisitor(ClassFiles.ASM) {};
      MethodVisitor body = advice.wrap(type, method, nowhere, context, pool, 0, 0);
      body.visitCode();
      body.visitInsn(Opcodes.ACONST_NULL);
      body.visitInsn(Opcodes.ATHROW);
      body.visitMaxs(1, method.getStackSize());
    }
    return true;
  }

  byte[] woven() {
    return Bytecode.apply(new AsmVisitorWrapper.Compound(around), type, bytes, pool);
  }

  /** Through the pool, because its signatures name types that the agent's loader cannot see. */
  TypeDescription describe(Class<?> advice) {
    return pool.describe(advice.getName()).resolve();
  }

  private Advice adviceOf(Hook hook) {
    if (hook instanceof Hook.InJdk inJdk) {
      // Not computeIfAbsent: no lock may be held while classes load.
      Advice known = INLINED.get(inJdk.advice());
      Advice advice =
          known != null
              ? known
              : Advice.to(
                  AGENT.describe(inJdk.advice().getName()).resolve(), ClassFiles.AGENT_CLASSES);
      INLINED.put(inJdk.advice(), advice);
      return advice;
    }
    return aroundAdvice.of(((Hook.Around) hook).advice());
  }
}
