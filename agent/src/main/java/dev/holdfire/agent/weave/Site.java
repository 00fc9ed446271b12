package dev.holdfire.agent.weave;

import dev.holdfire.HoldfireException;
import dev.holdfire.ProbeResult;
import dev.holdfire.agent.engine.Tool;
import dev.holdfire.agent.engine.ToolMethod;
import dev.holdfire.agent.heap.Classes;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A tool method of a loaded class. */
final class Site implements ToolMethod {
  private final Class<?> type;
  private final String name;
  private final String descriptor;
  private final Declaration declaration;
  private final Class<?> returnType;
  private final @Nullable Constructor<?> future;
  private final @Nullable ProxyTargets proxies;

  Site(Class<?> type, String method, Declaration declaration) {
    this.type = type;
    this.name = method.substring(0, method.indexOf('('));
    this.descriptor = method.substring(name.length());
    this.declaration = declaration;
    this.returnType = returnType(descriptor, type.getClassLoader());
    this.future = futureConstructor(returnType);
    Class<?> proxied =
        declaration.proxied() == null ? null : Classes.supertype(type, declaration.proxied());
    this.proxies = proxied == null ? null : new ProxyTargets(proxied);
  }

  /** False on a proxy that is known to stand in front of an implementation. */
  boolean isToolOn(@Nullable Object receiver) {
    return proxies == null || receiver == null || !proxies.hasImplementation(receiver);
  }

  @Override
  public boolean yieldsTo(ToolMethod inner, Object receiver, @Nullable Object innerReceiver) {
    return proxies != null
        && inner instanceof Site site
        && site.name.equals(name)
        && proxies.reached(receiver, innerReceiver);
  }

  @Override
  public Tool tool() {
    return declaration.tool();
  }

  @Override
  public @Nullable ClassLoader loader() {
    return type.getClassLoader();
  }

  @Override
  public boolean returnsFuture() {
    return future != null;
  }

  @Override
  @SuppressWarnings("unchecked")
  public CompletableFuture<@Nullable Object> newFuture() {
    try {
      return (CompletableFuture<@Nullable Object>) Objects.requireNonNull(future).newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot make a " + returnType.getName(), e);
    }
  }

  @Override
  public boolean canReturn(@Nullable Object value) {
    if (returnType == void.class || (returnsFuture() && !ToolMethod.isPlainFuture(value))) {
      return true;
    }
    return value == null
        ? !returnType.isPrimitive()
        : MethodType.methodType(returnType).wrap().returnType().isInstance(value);
  }

  @Override
  public RuntimeException exception(
      Class<? extends HoldfireException> kind,
      String message,
      String id,
      @Nullable Throwable cause) {
    try {
      return (RuntimeException)
          applicationsCopy(kind)
              .getConstructor(String.class, String.class, Throwable.class)
              .newInstance(message, id, cause);
    } catch (ReflectiveOperationException | LinkageError unusable) {
      return new HoldfireException(message, id, cause);
    }
  }

  @Override
  public ProbeResult probe(@Nullable Object receiver, @Nullable Object[] arguments) {
    String probe = declaration.probe();
    return probe == null
        ? ProbeResult.unknown()
        : Probes.ask(type, probe, descriptor, receiver, arguments);
  }

  /** An application without the annotations jar gets the agent's. */
  private Class<?> applicationsCopy(Class<?> api) {
    try {
      return Class.forName(api.getName(), true, type.getClassLoader());
    } catch (ClassNotFoundException absent) {
      return api;
    }
  }

  private static Class<?> returnType(String descriptor, ClassLoader loader) {
    try {
      String noParameters = "(" + descriptor.substring(descriptor.indexOf(')'));
      return MethodType.fromMethodDescriptorString(noParameters, loader).returnType();
    } catch (TypeNotPresentException | LinkageError absent) {
      // The method can return only null, which is all that Void takes.
      return Void.class;
    }
  }

  private static @Nullable Constructor<?> futureConstructor(Class<?> declared) {
    try {
      if (declared != Object.class && declared.isAssignableFrom(CompletableFuture.class)) {
        return CompletableFuture.class.getConstructor();
      }
      return CompletableFuture.class.isAssignableFrom(declared)
          ? Classes.open(declared.getDeclaredConstructor(), declared)
          : null;
    } catch (NoSuchMethodException | LinkageError cannotBeMade) {
      return null;
    }
  }
}
