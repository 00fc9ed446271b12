package dev.holdfire.agent.weave.site;

import dev.holdfire.Outcome;
import dev.holdfire.ProbeResult;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.log.Log;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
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
      Object answer = Classes.open(probe, probe.getDeclaringClass()).invoke(receiver, arguments);
      return answer == null ? ProbeResult.unknown() : translate(answer);
    } catch (ReflectiveOperationException | RuntimeException | LinkageError fault) {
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

  /** One that a generic supertype declares has wider parameter types than the tool. */
  private static Method find(Class<?> type, String name, String toolDescriptor) {
    Class<?>[] given =
        MethodType.fromMethodDescriptorString(toolDescriptor, type.getClassLoader())
            .parameterArray();
    List<Method> methods = new ArrayList<>();
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      methods.addAll(List.of(level.getDeclaredMethods()));
    }
    methods.addAll(List.of(type.getMethods()));
    return methods.stream()
        .filter(method -> method.getName().equals(name))
        .filter(method -> method.getParameterCount() == given.length)
        .filter(method -> method.getReturnType().getName().equals(ProbeResult.class.getName()))
        .min(Comparator.comparing(method -> !Arrays.equals(method.getParameterTypes(), given)))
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
