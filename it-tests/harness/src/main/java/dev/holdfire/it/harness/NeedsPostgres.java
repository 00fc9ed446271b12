package dev.holdfire.it.harness;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIf;

/** A test that starts {@link Postgres}. Without the binaries it is skipped, which CI refuses. */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@EnabledIf(
    value = "dev.holdfire.it.harness.Postgres#isInstalled",
    disabledReason = "PostgreSQL's server binaries are not installed")
public @interface NeedsPostgres {}
