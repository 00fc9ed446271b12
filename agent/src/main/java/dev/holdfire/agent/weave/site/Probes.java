package dev.holdfire.agent.weave.site;

import dev.holdfire.Outcome;
import dev.holdfire.ProbeResult;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.weave.hook.SuspendFunctions;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Calls a tool's probe, and reads its answer, which is of the application's copy of the API. */
final class Probes {
  private Probes() {}

  static ProbeResult ask(
      Class<?> type,
      String name,
      String toolDescriptor,
      @Nullable Object receiver,
      @Nullable Object[] arguments) {
    try {
      Method probe = find(type, name, toolDescriptor);
      Object answer = call(Classes.open(probe, probe.getDeclaringClass()), receiver, arguments);
      return answer == null ? ProbeResult.unknown() : translate(answer);
    } catch (Exception | LinkageError fault) {
      Throwable thrown =
          fault instanceof InvocationTargetException e ? e.getTargetException() : fault;
      if (thrown instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      String probe = type.getName() + "#" + name;
      Log.warn(probe, () -> "The probe " + probe + " threw " + thrown.getClass().getName() + ".");
      return ProbeResult.unknown();
    }
  }

  private static @Nullable Object call(
      Method probe, @Nullable Object receiver, @Nullable Object[] arguments)
      throws ReflectiveOperationException, InterruptedException {
    return new ReflectedMethod(probe).isSuspend()
        ? Objects.requireNonNull(LazyAdapters.suspendFunctionsOf(probe.getDeclaringClass()))
            .await(probe, receiver, arguments)
        : probe.invoke(receiver, arguments);
  }

  /** Without the continuation of a suspend function. */
  private static List<Class<?>> parametersOf(MethodType method) {
    List<Class<?>> all = method.parameterList();
    return SuspendFunctions.isSuspend(method.toMethodDescriptorString())
        ? all.subList(0, all.size() - 1)
        : all;
  }

  private static List<Class<?>> parametersOf(Method method) {
    return parametersOf(MethodType.methodType(method.getReturnType(), method.getParameterTypes()));
  }

  /** One that a generic supertype declares has wider parameter types than the tool. */
  private static Method find(Class<?> type, String name, String toolDescriptor) {
    List<Class<?>> given =
        parametersOf(MethodType.fromMethodDescriptorString(toolDescriptor, type.getClassLoader()));
    List<Method> methods = new ArrayList<>();
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      methods.addAll(List.of(level.getDeclaredMethods()));
    }
    methods.addAll(List.of(type.getMethods()));
    return methods.stream()
        .filter(method -> method.getName().equals(name))
        .filter(method -> parametersOf(method).size() == given.size())
        .filter(
            method ->
                new ReflectedMethod(method)
                    .returned()
                    .getTypeName()
                    .equals(ProbeResult.class.getName()))
        .min(Comparator.comparing(method -> !parametersOf(method).equals(given)))
        .orElseThrow();
  }

  private static ProbeResult translate(Object answer) throws ReflectiveOperationException {
    Enum<?> outcome = (Enum<?>) answer.getClass().getMethod("outcome").invoke(answer);
    return switch (Outcome.valueOf(outcome.name())) {
      case APPLIED -> ProbeResult.applied(answer.getClass().getMethod("value").invoke(answer));
      case NOT_APPLIED -> ProbeResult.notApplied();
      case PARTIAL, UNKNOWN -> ProbeResult.unknown();
    };
  }
}
