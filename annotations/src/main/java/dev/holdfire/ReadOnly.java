package dev.holdfire;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a tool that changes nothing. It keeps its retries under one cap, however many retry layers
 * nest: by default 3 failed attempts, or 30 seconds from the start of the first.
 *
 * <p>Successes do not count, so polling works. The count lives with the outermost retry, or else
 * with the thread; a success of the same call resets it, and so does one budget period without an
 * attempt. At the cap a retry library is stopped and a hand-written loop gets {@link
 * RetryLimitException}. The budget bars new attempts and interrupts none.
 *
 * <p>It can be placed and is inherited like {@link Mutating}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface ReadOnly {
  /** The tool's name in spans and messages. When empty, the method's name. */
  String name() default "";

  /** How many attempts may fail. 0 means the {@code holdfire.max-attempts} setting. */
  int maxAttempts() default 0;

  /**
   * For how long after the start of the first attempt another may begin, such as {@code 5s}. Empty
   * means the {@code holdfire.budget} setting.
   */
  String budget() default "";
}
