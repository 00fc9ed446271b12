package dev.holdfire.agent.weave.site;

import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * What has become of the call that a piece of advice replaces. After a fault in the advice, this
 * tells whether the call must still be made, or what it gave.
 */
public final class ReplacedCall {
  private static final ThreadLocal<@Nullable ReplacedCall> CURRENT = new ThreadLocal<>();

  private final String name;
  private final @Nullable ReplacedCall outer = CURRENT.get();
  private boolean wasMade;
  private @Nullable Object result;
  private @Nullable Throwable error;

  /** The advice's calls on this thread are recorded until {@link #close}. */
  ReplacedCall(String name) {
    this.name = name;
    CURRENT.set(this);
  }

  void close() {
    CURRENT.set(outer);
  }

  boolean wasMade() {
    return wasMade;
  }

  @Nullable Throwable error() {
    return error;
  }

  @Nullable Object outcome() throws Throwable {
    if (error != null) {
      throw error;
    }
    return result;
  }

  /** Links the places where advice makes the call, which {@link ReplacedCalls} has marked. */
  public static CallSite link(MethodHandles.Lookup advice, String name, MethodType type)
      throws ReflectiveOperationException {
    MethodHandle call =
        advice.findVirtual(type.parameterType(0), name, type.dropParameterTypes(0, 1));
    MethodType recording =
        MethodType.methodType(Object.class, String.class, MethodHandle.class, Object[].class);
    MethodHandle make = MethodHandles.lookup().findStatic(ReplacedCall.class, "make", recording);
    return new ConstantCallSite(
        Handles.collecting(
            MethodHandles.insertArguments(make, 0, name, Handles.spreading(call)), type));
  }

  static @Nullable Object make(String name, MethodHandle call, @Nullable Object[] arguments)
      throws Throwable {
    ReplacedCall current = CURRENT.get();
    if (current == null || !current.name.equals(name)) {
      return (Object) call.invokeExact(arguments);
    }
    current.wasMade = true;
    current.error = null;
    // What the called code does is not the advice's call.
    CURRENT.set(null);
    try {
      current.result = (Object) call.invokeExact(arguments);
      return current.result;
    } catch (Throwable thrown) {
      current.error = thrown;
      throw thrown;
    } finally {
      CURRENT.set(current);
    }
  }
}
