package dev.holdfire.agent.weave.site;

import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.weave.hook.SuspendFunctions;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A tool's method, for the few things that need reflection. */
record ReflectedMethod(Method method) {
  /** The nearest one that the class declares or inherits. */
  static ReflectedMethod find(Class<?> type, String name, String descriptor)
      throws NoSuchMethodException {
    List<Method> methods = new ArrayList<>();
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      methods.addAll(List.of(level.getDeclaredMethods()));
    }
    methods.addAll(List.of(type.getMethods()));
    for (Method method : methods) {
      if (method.getName().equals(name) && descriptorOf(method).equals(descriptor)) {
        return new ReflectedMethod(method);
      }
    }
    throw new NoSuchMethodException(name + descriptor);
  }

  /** Runs this very body, and no override of it. */
  @Nullable Object invokeExactly(@Nullable Object receiver, @Nullable Object[] arguments)
      throws Throwable {
    Class<?> owner = method.getDeclaringClass();
    Classes.open(method, owner);
    if (receiver == null) {
      return MethodHandles.lookup().unreflect(method).asFixedArity().invokeWithArguments(arguments);
    }
    // The second way needs the package to be open, which that of a JDK proxy is not.
    MethodHandle body =
        equals(find(receiver.getClass(), method.getName(), descriptorOf(method)))
            ? MethodHandles.lookup().unreflect(method)
            : MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
                .unreflectSpecial(method, owner);
    return body.asFixedArity().bindTo(receiver).invokeWithArguments(arguments);
  }

  /** That of a suspend function is what its continuation takes. */
  Type returned() {
    Method declared = asDeclared();
    if (!isSuspend()) {
      return declared.getGenericReturnType();
    }
    Type[] parameters = declared.getGenericParameterTypes();
    Type taken =
        parameters[parameters.length - 1] instanceof ParameterizedType continuation
            ? continuation.getActualTypeArguments()[0]
            : Object.class;
    return taken instanceof WildcardType wildcard && wildcard.getLowerBounds().length == 1
        ? wildcard.getLowerBounds()[0]
        : taken;
  }

  boolean isSuspend() {
    return SuspendFunctions.isSuspend(descriptorOf(method));
  }

  /** The type argument of a future or a lazy type. */
  Type returnedElement() {
    return returned() instanceof ParameterizedType generic
            && generic.getActualTypeArguments().length == 1
        ? generic.getActualTypeArguments()[0]
        : Object.class;
  }

  Type listOfReturnedElements() {
    return new ListOf(returnedElement());
  }

  /** A generated class repeats an interface's method without its generic signature. */
  private Method asDeclared() {
    Type[] parameters = method.getGenericParameterTypes();
    Type result = isSuspend() ? parameters[parameters.length - 1] : method.getGenericReturnType();
    if (result instanceof Class<?> raw && raw.getTypeParameters().length > 0) {
      for (Class<?> implemented : method.getDeclaringClass().getInterfaces()) {
        for (Method above : implemented.getMethods()) {
          if (above.getName().equals(method.getName())
              && Arrays.equals(above.getParameterTypes(), method.getParameterTypes())) {
            return above;
          }
        }
      }
    }
    return method;
  }

  private static String descriptorOf(Method method) {
    return MethodType.methodType(method.getReturnType(), method.getParameterTypes())
        .toMethodDescriptorString();
  }

  private record ListOf(Type element) implements ParameterizedType {
    @Override
    public Type[] getActualTypeArguments() {
      return new Type[] {element};
    }

    @Override
    public Type getRawType() {
      return List.class;
    }

    @Override
    public @Nullable Type getOwnerType() {
      return null;
    }
  }
}
