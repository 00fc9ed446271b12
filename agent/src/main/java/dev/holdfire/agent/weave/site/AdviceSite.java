package dev.holdfire.agent.weave.site;

import static java.lang.invoke.MethodType.methodType;

import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.weave.site.AdviceCall.Pairing;
import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A place where a library calls advice. Every such call passes here, so this is the one place that
 * keeps a fault in advice from the application.
 *
 * <p>After a fault the library goes on as it would without the hook, and the log says once that the
 * place has lost its protection. {@link Faults} decides what a fault is. Two kinds of advice need
 * more than a value that changes nothing:
 *
 * <ul>
 *   <li>Advice that replaces a call may fail before or after it has made that call. The call is
 *       then made here, or else its outcome is passed on, so it happens exactly once.
 *   <li>Advice at a method's end undoes what its partner did at the start. If the partner failed,
 *       the thread passes over the advice of that class until the method has ended.
 * </ul>
 */
public final class AdviceSite extends MutableCallSite {
  private static final MethodHandle RUN = handle("run", Object[].class);
  private static final MethodHandle RECOVER = handle("recover", Throwable.class, Object[].class);

  private static final ClassValue<Siblings> BY_ADVICE =
      new ClassValue<>() {
        @Override
        protected Siblings computeValue(Class<?> advice) {
          return new Siblings();
        }
      };

  private final MethodHandles.Lookup library;
  private final String method;
  private final AdviceCall call;
  private final Siblings siblings;

  /** Null if it could not be linked. */
  private final @Nullable MethodHandle advice;

  private volatile @Nullable MethodHandle spreadAdvice;
  private volatile boolean hasReported;

  /** The sites of one advice class. */
  private static final class Siblings {
    /** How many methods this thread must still leave before it may run the advice again. */
    final ThreadLocal<Integer> depthOfFault = ThreadLocal.withInitial(() -> 0);

    private final List<AdviceSite> sites = new ArrayList<>();
    private volatile boolean hasFaulted;

    synchronized void add(AdviceSite site) {
      sites.add(site);
      if (hasFaulted) {
        site.takeSlowPath();
      }
    }

    /** Until the first fault no site pays for a look at its thread. */
    synchronized void openingFaulted() {
      if (!hasFaulted) {
        hasFaulted = true;
        sites.forEach(AdviceSite::takeSlowPath);
      }
      depthOfFault.set(1);
    }

    boolean passesOver(Pairing pairing) {
      int depth = hasFaulted ? depthOfFault.get() : 0;
      if (depth > 0 && pairing != Pairing.ALONE) {
        depthOfFault.set(pairing == Pairing.OPENS ? depth + 1 : depth - 1);
      }
      return depth > 0;
    }
  }

  private AdviceSite(
      MethodHandles.Lookup library,
      String method,
      MethodType type,
      AdviceCall call,
      Siblings siblings,
      @Nullable MethodHandle advice) {
    super(type);
    this.library = library;
    this.method = method;
    this.call = call;
    this.siblings = siblings;
    this.advice = advice;
  }

  /**
   * Never fails, since the JVM would repeat the failure at each call.
   *
   * @param encoded an {@link AdviceCall}
   */
  public static CallSite link(
      MethodHandles.Lookup library, String method, MethodType type, String encoded) {
    AdviceCall call = AdviceCall.decode(encoded);
    try {
      Class<?> defined =
          AdviceLoader.loadAdvice(library.lookupClass().getClassLoader(), call.advice());
      MethodHandle advice =
          MethodHandles.privateLookupIn(defined, MethodHandles.lookup())
              .findStatic(defined, method, type);
      AdviceSite site = new AdviceSite(library, method, type, call, BY_ADVICE.get(defined), advice);
      if (call.replaced().isEmpty()) {
        site.takeFastPath(advice);
      } else {
        site.takeSlowPath();
      }
      site.siblings.add(site);
      return site;
    } catch (ReflectiveOperationException | RuntimeException | LinkageError fault) {
      AdviceSite site = new AdviceSite(library, method, type, call, new Siblings(), null);
      site.report(fault);
      site.takeSlowPath();
      return site;
    }
  }

  private void takeFastPath(MethodHandle linked) {
    // JDK 17 caches the type given to catchException, which would pin the library's loader.
    MethodType erased = type().erase();
    MethodHandle recovery =
        Handles.collecting(RECOVER.bindTo(this), erased.insertParameterTypes(0, Throwable.class));
    setTarget(
        MethodHandles.catchException(linked.asType(erased), Throwable.class, recovery)
            .asType(type()));
  }

  private void takeSlowPath() {
    spreadAdvice = advice == null ? null : Handles.spreading(advice);
    setTarget(Handles.collecting(RUN.bindTo(this), type()));
  }

  @Nullable Object run(@Nullable Object[] arguments) throws Throwable {
    MethodHandle spread = spreadAdvice;
    if (spread == null || siblings.passesOver(call.pairing())) {
      return withoutAdvice(arguments);
    }
    if (!call.replaced().isEmpty()) {
      return replace(spread, arguments);
    }
    try {
      return (Object) spread.invokeExact(arguments);
    } catch (Throwable error) {
      return recover(error, arguments);
    }
  }

  @Nullable Object recover(Throwable error, @Nullable Object[] arguments) throws Throwable {
    if (!isFault(error, Arrays.asList(arguments), call.maySkip())) {
      throw error;
    }
    report(error);
    if (call.pairing() == Pairing.OPENS) {
      siblings.openingFaulted();
    }
    return withoutAdvice(arguments);
  }

  private @Nullable Object replace(MethodHandle spread, @Nullable Object[] arguments)
      throws Throwable {
    ReplacedCall replaced = new ReplacedCall(call.replaced());
    try {
      return (Object) spread.invokeExact(arguments);
    } catch (Throwable error) {
      List<@Nullable Object> handed = new ArrayList<>(Arrays.asList(arguments));
      handed.add(replaced.error());
      // An error without a trace is not the call's own, or the call would have been seen.
      boolean mayBeApplications = !replaced.wasMade() && error.getStackTrace().length > 0;
      if (!isFault(error, handed, mayBeApplications)) {
        throw error;
      }
      report(error);
      if (replaced.wasMade()) {
        return replaced.outcome();
      } else if (!ReplacedCalls.areSeen(call)) {
        // To fail is better than to make the call twice.
        throw error;
      }
    } finally {
      replaced.close();
    }
    return withoutAdvice(arguments);
  }

  private boolean isFault(Throwable error, List<?> handed, boolean mayRunApplication) {
    return Faults.looksLikeBug(error, handed)
        && Faults.aroseIn(error, call.advice(), method, mayRunApplication);
  }

  private @Nullable Object withoutAdvice(@Nullable Object[] arguments) throws Throwable {
    if (!call.replaced().isEmpty()) {
      int self = arguments.length - 1;
      MethodType called = type().dropParameterTypes(self, self + 1).dropParameterTypes(0, 1);
      return library
          .findVirtual(type().parameterType(0), call.replaced(), called)
          .asFixedArity()
          .invokeWithArguments(Arrays.copyOf(arguments, self));
    }
    Class<?> returned = type().returnType();
    if (call.unchanged() != AdviceCall.NONE) {
      return arguments[call.unchanged()];
    }
    return returned == void.class ? null : Array.get(Array.newInstance(returned, 1), 0);
  }

  private void report(Throwable fault) {
    if (!hasReported) {
      hasReported = true;
      Log.warnOnce(
          ("%s is not protected where Holdfire's hook %s#%s fails (%s). Such a call goes on as"
                  + " without the hook, so a write may be repeated.")
              .formatted(
                  library.lookupClass().getName(),
                  call.advice().substring(call.advice().lastIndexOf('.') + 1),
                  method,
                  Faults.describe(fault)));
    }
  }

  private static MethodHandle handle(String name, Class<?>... parameters) {
    try {
      return MethodHandles.lookup()
          .findVirtual(AdviceSite.class, name, methodType(Object.class, parameters));
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError(name, impossible);
    }
  }
}
