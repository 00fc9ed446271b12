package dev.holdfire;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks the one parameter that holds the caller's key for a call.
 *
 * <p>A repeat with the key of a success gets the stored result, for 24 hours by default. A fresh
 * key is a deliberate new call, even while an equal one is in doubt. A key is bound to its first
 * arguments: other arguments get {@link KeyReuseException}, until an attempt ends {@link
 * Outcome#NOT_APPLIED}.
 *
 * <p>Null, blank text and an empty {@code Optional} are no key. Text, numbers, enums and UUIDs are
 * used as they read; any other object is reduced to a digest of its fields. Overrides inherit the
 * mark.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface IdempotencyKey {}
