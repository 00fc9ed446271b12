package dev.holdfire.agent.weave.hook;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * On a package whose advice shares classes that use the library's types. Advice sees its own copy
 * of every class in it, defined beside the library, so their static state is per class loader.
 */
@Target(ElementType.PACKAGE)
@Retention(RetentionPolicy.RUNTIME)
public @interface BesideLibrary {}
