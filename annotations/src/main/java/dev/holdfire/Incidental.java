package dev.holdfire;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a parameter, field or record component that is no part of a call's identity, such as a
 * timestamp, free text or a field that the tool itself fills in. Calls that differ only there are
 * the same call.
 *
 * <p>A call with no key and no arguments left matches only calls on the same object. Overrides
 * inherit the mark on a parameter.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.PARAMETER, ElementType.FIELD, ElementType.RECORD_COMPONENT})
public @interface Incidental {}
