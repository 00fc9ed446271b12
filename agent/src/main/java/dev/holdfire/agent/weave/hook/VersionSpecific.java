package dev.holdfire.agent.weave.hook;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks code beside a library that uses what only some of its versions have. The check before
 * weaving passes over this code, so its caller must know that the version fits.
 */
@Target({ElementType.TYPE, ElementType.METHOD, ElementType.CONSTRUCTOR})
@Retention(RetentionPolicy.CLASS)
public @interface VersionSpecific {}
