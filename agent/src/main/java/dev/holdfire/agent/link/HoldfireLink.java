package dev.holdfire.agent.link;

import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The way from woven code, and from the annotations jar, into the agent. It lives in {@code
 * java.lang}, where every loader and module finds it, so it may use JDK types only.
 */
@SuppressWarnings({"NullAway.Init", "NonFinalStaticField"}) // Set once, before any class is woven.
public abstract class HoldfireLink {
  public static HoldfireLink agent;

  /** The annotations jar reads this field by name, in every release. */
  public static BiFunction<String, @Nullable Object[], @Nullable Object> api;

  protected HoldfireLink() {}

  /**
   * A tool method begins.
   *
   * @param method its name and descriptor
   * @return null if this call is no invocation; a {@code Supplier} of what to return instead of
   *     running the body; else what {@link #exit} takes
   */
  public abstract @Nullable Object enter(
      Class<?> type, String method, @Nullable Object receiver, @Nullable Object[] arguments);

  /** Returns what the caller must get in place of the result, or null to leave it. */
  public abstract @Nullable Object exit(
      Object entered, @Nullable Object returned, @Nullable Throwable thrown);

  /** A constructor begins, in a class that inherits the body of a tool from a class without any. */
  public abstract void constructing(Class<?> type);

  /** Calls the handler of a hook inside the JDK. Never throws. */
  public abstract @Nullable Object handle(String handler, Object first, @Nullable Object second);

  protected abstract CallSite linkAdvice(
      MethodHandles.Lookup caller, String method, MethodType type, String call);

  protected abstract CallSite linkLambda(MethodHandles.Lookup host, MethodType type, String site);

  /** The bootstrap method of advice in a library. */
  public static CallSite advice(
      MethodHandles.Lookup caller, String method, MethodType type, String call) {
    return agent.linkAdvice(caller, method, type, call);
  }

  /** The bootstrap method that wraps a lambda which implements a tool. */
  public static CallSite lambda(
      MethodHandles.Lookup host, String unusedName, MethodType type, String site) {
    return agent.linkLambda(host, type, site);
  }
}
