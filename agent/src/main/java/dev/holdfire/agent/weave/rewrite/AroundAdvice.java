package dev.holdfire.agent.weave.rewrite;

import static net.bytebuddy.matcher.ElementMatchers.isAnnotatedWith;

import dev.holdfire.agent.weave.find.ClassFiles;
import dev.holdfire.agent.weave.site.AdviceCall;
import dev.holdfire.agent.weave.site.AdviceCall.Pairing;
import java.lang.annotation.Annotation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned;
import net.bytebuddy.description.annotation.AnnotationDescription;
import net.bytebuddy.description.annotation.AnnotationSource;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.method.ParameterDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.pool.TypePool;
import net.bytebuddy.utility.JavaConstant;
import org.jspecify.annotations.Nullable;

/** Reads the advice of a {@code Hook.Around}, for Byte Buddy and for its call sites. */
final class AroundAdvice {
  /** Sees the library, whose types are in the advice's signatures. */
  final TypePool pool;

  /** Reading advice is the dearest step of weaving, and many hooks share theirs. */
  private final Map<Class<?>, Advice> known = new HashMap<>();

  AroundAdvice(TypePool pool) {
    this.pool = pool;
  }

  Advice of(Class<?> advice) {
    return known.computeIfAbsent(advice, unused -> read(pool.describe(advice.getName()).resolve()));
  }

  private static Advice read(TypeDescription advice) {
    return Advice.withCustomMapping()
        .with(new AssignReturned.Factory())
        .bootstrap(
            Bytecode.bootstrapMethod("advice"),
            (method, isExit) -> {
              String call = callOf(advice, method, isExit).encode();
              return (type, instrumented) -> List.of(JavaConstant.Simple.ofLoaded(call));
            })
        .to(advice, ClassFiles.AGENT_CLASSES);
  }

  private static AdviceCall callOf(
      TypeDescription advice, MethodDescription method, boolean isExit) {
    boolean isPaired = false;
    for (MethodDescription exit : advice.getDeclaredMethods()) {
      isPaired |= isType(value(exit, Advice.OnMethodExit.class, "onThrowable"), Throwable.class);
    }
    isPaired &=
        !advice.getDeclaredMethods().filter(isAnnotatedWith(Advice.OnMethodEnter.class)).isEmpty();
    Pairing pairing = !isPaired ? Pairing.ALONE : isExit ? Pairing.CLOSES : Pairing.OPENS;
    boolean maySkip =
        !isExit && !isType(value(method, Advice.OnMethodEnter.class, "skipOn"), void.class);
    return new AdviceCall(advice.getName(), pairing, maySkip, unchanged(method), "");
  }

  /** Where even a default value is assigned, the parameter that holds the value it replaces. */
  private static int unchanged(MethodDescription method) {
    if (!Boolean.FALSE.equals(value(method, AssignReturned.AsScalar.class, "skipOnDefaultValue"))) {
      return AdviceCall.NONE;
    }
    Object argument =
        value(method, AssignReturned.ToArguments.class, "value")
                instanceof AnnotationDescription[] to
            ? to[0].getValue("value").resolve()
            : null;
    for (ParameterDescription parameter : method.getParameters()) {
      if (argument == null
          ? parameter.getDeclaredAnnotations().isAnnotationPresent(Advice.Return.class)
          : argument.equals(value(parameter, Advice.Argument.class, "value"))) {
        return parameter.getIndex();
      }
    }
    return AdviceCall.NONE;
  }

  private static @Nullable Object value(
      AnnotationSource source, Class<? extends Annotation> type, String element) {
    AnnotationDescription annotation = source.getDeclaredAnnotations().ofType(type);
    return annotation == null ? null : annotation.getValue(element).resolve();
  }

  private static boolean isType(@Nullable Object value, Class<?> type) {
    return value instanceof TypeDescription described && described.represents(type);
  }
}
