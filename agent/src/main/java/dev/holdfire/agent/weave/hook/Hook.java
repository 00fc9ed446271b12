package dev.holdfire.agent.weave.hook;

import java.util.function.BiFunction;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.matcher.ElementMatcher;
import net.bytebuddy.matcher.ElementMatchers;
import org.jspecify.annotations.Nullable;

/**
 * A place in a library where advice runs.
 *
 * <p>Advice in a library is linked by invokedynamic, to a copy of its outermost class that can see
 * the library. It is ordinary Java, but its signatures may use only the JDK's and the library's
 * types.
 *
 * <p>What advice throws on purpose reaches the library: a checked exception, a type of the
 * library's or of Holdfire's API, or an error that it was handed. Any other error is a fault, which
 * is logged, and the library goes on as without the hook.
 */
public sealed interface Hook {
  /** The binary name of the class. */
  String type();

  ElementMatcher<? super MethodDescription> methods();

  /**
   * A hook for a class, method or call that only some supported versions have. Where the place is
   * absent, the rest of the integration is woven without it. Where it exists, its advice must fit.
   */
  static Hook optional(Hook hook) {
    return new WherePresent(hook);
  }

  /**
   * Byte Buddy advice with {@code inline = false}, around whole methods. It may use {@code
   * AssignReturned}. Advice that skips a method and does its work must do that work last, since
   * after a fault the method runs.
   */
  record Around(String type, ElementMatcher<? super MethodDescription> methods, Class<?> advice)
      implements Hook {}

  /**
   * A static method that runs where the methods call another, which needs no name of its own and
   * adds no stack frame. It is either {@code void m(Object self)} or a filter, {@code T m(T value,
   * Object self)}, of the call's last argument (before) or of its result (after).
   */
  record AtCall(
      String type,
      ElementMatcher<? super MethodDescription> methods,
      When when,
      String called,
      Class<?> advice,
      String adviceMethod)
      implements Hook {}

  /**
   * Inlined Byte Buddy advice in a class of the JDK, which cannot see the agent. The advice calls
   * its {@link Integration#handlers} by name, through {@code HoldfireLink.agent.handle}.
   */
  record InJdk(String type, ElementMatcher<? super MethodDescription> methods, Class<?> advice)
      implements Hook {}

  /**
   * A class whose presence shows a library, or a version of one, that Holdfire cannot protect. When
   * the class loads, the log says so.
   *
   * @param reason ends the sentence "The library is not protected: "
   */
  record Unsupported(String type, String reason) implements Hook {
    @Override
    public ElementMatcher<? super MethodDescription> methods() {
      return ElementMatchers.none();
    }
  }

  /** See {@link #optional}. */
  record WherePresent(Hook hook) implements Hook {
    @Override
    public String type() {
      return hook.type();
    }

    @Override
    public ElementMatcher<? super MethodDescription> methods() {
      return hook.methods();
    }
  }

  enum When {
    BEFORE,
    AFTER,
    /**
     * For a public instance method {@code R called(A...)} of {@code T}: {@code R m(T target, A...,
     * Object self)}. The advice makes that call in its own outermost class, and not through a
     * method reference, so that it is known after a fault whether the call was made.
     */
    INSTEAD
  }

  interface Handler extends BiFunction<Object, @Nullable Object, @Nullable Object> {}
}
