package dev.holdfire.agent.weave.site;

import dev.holdfire.HoldfireException;
import dev.holdfire.ProbeResult;
import dev.holdfire.agent.engine.guard.Guard;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.signal.LazyType;
import dev.holdfire.agent.engine.tool.ApiExceptions;
import dev.holdfire.agent.engine.tool.ToolMethod;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.weave.find.Declaration;
import dev.holdfire.agent.weave.hook.SuspendFunctions;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A tool method of a loaded class. */
public final class Site implements ToolMethod {
  /** The site whose body this thread is about to run for a call that is admitted already. */
  private static final ThreadLocal<@Nullable Site> BODY_ALONE = new ThreadLocal<>();

  private final Class<?> type;
  private final String name;
  private final String descriptor;
  private final Declaration declaration;
  private final Class<?> returnType;
  private final @Nullable Constructor<?> future;
  private final @Nullable LazyType lazy;
  private final @Nullable ProxyTargets proxies;
  private final boolean isSuspend;
  private final @Nullable SuspendFunctions suspending;
  private volatile @Nullable Type resultType;

  Site(Class<?> type, String method, Declaration declaration) {
    this.type = type;
    this.name = method.substring(0, method.indexOf('('));
    this.descriptor = method.substring(name.length());
    this.declaration = declaration;
    this.returnType = returnType(descriptor, type.getClassLoader());
    this.future = futureConstructor(returnType);
    this.lazy = LazyAdapters.declared(returnType, type.getClassLoader());
    Class<?> proxied =
        declaration.proxied() == null ? null : Classes.supertype(type, declaration.proxied());
    this.proxies = proxied == null ? null : new ProxyTargets(proxied);
    this.isSuspend = SuspendFunctions.isSuspend(descriptor);
    this.suspending = isSuspend ? LazyAdapters.suspendFunctionsOf(type) : null;
  }

  /** Takes a call to the guard, and returns what woven code expects of that. */
  public @Nullable Object enter(
      Guard guard, @Nullable Object receiver, @Nullable Object[] arguments) {
    if (!isSuspend) {
      return guard.enter(this, receiver, arguments);
    }
    return suspending == null ? null : suspending.enter(guard, this, receiver, arguments);
  }

  /** False on a proxy that is known to stand in front of an implementation. */
  public boolean isToolOn(@Nullable Object receiver) {
    return proxies == null || receiver == null || !proxies.hasImplementation(receiver);
  }

  /** True once for each {@link #runBody}, as that enters the method. */
  public boolean isRunningBodyAlone() {
    boolean isAlone = lazy != null && BODY_ALONE.get() == this;
    if (isAlone) {
      BODY_ALONE.remove();
    }
    return isAlone;
  }

  @Override
  public boolean yieldsTo(ToolMethod inner, Object receiver, @Nullable Object innerReceiver) {
    return proxies != null
        && inner instanceof Site site
        && site.name.equals(name)
        && proxies.reached(receiver, innerReceiver);
  }

  @Override
  public boolean isReachedBy(Class<?> receiver, String method) {
    if (!name.equals(method)) {
      return false;
    }
    // A proxy may share only an interface with the object behind it.
    return type.isAssignableFrom(receiver)
        || (Classes.isProxy(receiver)
            && Arrays.stream(receiver.getInterfaces())
                .filter(shared -> shared.isAssignableFrom(type))
                .flatMap(shared -> Arrays.stream(shared.getMethods()))
                .anyMatch(declared -> declared.getName().equals(method)));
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
  public @Nullable LazyType lazyType() {
    return lazy;
  }

  @Override
  public @Nullable LazyType lazyTypeOf(Object returned) {
    if (lazy == null) {
      return hidesLazyType() ? LazyAdapters.ofUndeclared(returned) : null;
    }
    return returnType.isInterface() ? LazyAdapters.narrowed(lazy, returned, returnType) : lazy;
  }

  @Override
  public boolean hidesLazyType() {
    return returnType == Object.class;
  }

  @Override
  public @Nullable Object runBody(@Nullable Object receiver, @Nullable Object[] arguments)
      throws Throwable {
    ReflectedMethod body = ReflectedMethod.find(type, name, descriptor);
    BODY_ALONE.set(this);
    try {
      return body.invokeExactly(receiver, arguments);
    } finally {
      BODY_ALONE.remove();
    }
  }

  @Override
  public Type resultType() {
    Type known = resultType;
    if (known == null) {
      known = readResultType();
      resultType = known;
    }
    return known;
  }

  private Type readResultType() {
    try {
      ReflectedMethod method = ReflectedMethod.find(type, name, descriptor);
      if (lazy != null && !lazy.isSingle()) {
        return method.listOfReturnedElements();
      }
      return lazy != null || returnsFuture() ? method.returnedElement() : method.returned();
    } catch (NoSuchMethodException | RuntimeException | LinkageError unreadable) {
      return Object.class;
    }
  }

  @Override
  public boolean canReturn(@Nullable Object value) {
    if (lazy != null) {
      boolean isEmpty = value == null || (!lazy.isSingle() && List.of().equals(value));
      return !isEmpty || lazy.canBeEmpty();
    }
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
    return ApiExceptions.create(type.getClassLoader(), kind, message, id, cause);
  }

  @Override
  public ProbeResult probe(@Nullable Object receiver, @Nullable Object[] arguments) {
    String probe = declaration.probe();
    return probe == null
        ? ProbeResult.unknown()
        : Probes.ask(type, probe, descriptor, receiver, arguments);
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
