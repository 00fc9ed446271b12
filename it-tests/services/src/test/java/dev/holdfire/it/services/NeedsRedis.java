package dev.holdfire.it.services;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIf;

/** A test that starts {@link RedisServer}. Without the binary it is skipped, which CI refuses. */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@EnabledIf(
    value = "dev.holdfire.it.services.RedisServer#isInstalled",
    disabledReason = "redis-server is not on the PATH")
@interface NeedsRedis {}
