package dev.holdfire;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a tool that changes something. While a call is running, or has ended without a known
 * outcome, an identical call is refused with {@link RepeatBlockedException} and retry libraries
 * around it are stopped.
 *
 * <p>A return counts as {@link Outcome#APPLIED} and any throw as {@link Outcome#UNKNOWN}: a timeout
 * is not a failure. A returned {@code CompletionStage} counts when it completes, and such a tool is
 * refused by a failed future. An identical call after a success runs again, unless it has the same
 * {@link IdempotencyKey}, falls within {@link #dedupe}, or belongs to a re-run {@link
 * Holdfire#request request}.
 *
 * <p>The annotation goes on a method (static, private, default and synchronized ones too), on a
 * type, or on another annotation. On a type it covers the public instance methods, inherited ones
 * included and those of {@code Object} aside; an annotation on a method wins. Overrides and
 * implementations inherit it. A method that has both this and {@link ReadOnly} is mutating.
 *
 * <p>A bad value is logged with the method and the fix, and the tool is guarded with the default
 * for that value.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface Mutating {
  /**
   * The tool's name in spans and messages. Methods with one name are one tool, so equal calls to
   * them are repeats of each other. When empty, each method is its own tool and goes by its name.
   */
  String name() default "";

  /**
   * Whether the far side drops a second request with the same {@link Invocation#key()}. If so,
   * failed attempts run again, under the cap and with one key. A twin of a call that is still
   * running is refused all the same.
   */
  boolean idempotent() default false;

  /**
   * Whether calls with equal arguments are the same call. When false, only keys identify a call;
   * retry libraries are still stopped, but a hand-written loop without a key is not.
   */
  boolean matchArguments() default true;

  /**
   * For how long after a success an identical call gets that result instead of running: {@code
   * 500ms}, {@code 30s}, {@code 10m}, {@code 24h}, {@code 7d} or ISO-8601. With {@code turn} it
   * gets that result within the same turn of an agent. Empty means never.
   */
  String dedupe() default "";

  /**
   * Exceptions that mean that nothing was changed, so that the call may be tried again. Subclasses
   * match; causes do not.
   *
   * @see NotAppliedException
   */
  Class<? extends Throwable>[] notAppliedOn() default {};

  /**
   * Says that all the tool's effects are in the surrounding Spring-managed transaction. A confirmed
   * rollback then counts as {@link Outcome#NOT_APPLIED}, so deadlock and optimistic-lock retries
   * keep working. Without it, that holds only for a tool that was seen to write nothing but rows.
   */
  boolean transactional() default false;

  /**
   * The name of a method of the same class, with the same parameters, that returns a {@link
   * ProbeResult}. It is asked whether the write happened when a repeat meets a call that ended in
   * doubt. Inside it, {@link Invocation#current()} has that call's id and key. A probe that throws
   * counts as {@link ProbeResult#unknown()}.
   */
  String probe() default "";
}
