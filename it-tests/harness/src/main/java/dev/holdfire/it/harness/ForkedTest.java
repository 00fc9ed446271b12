package dev.holdfire.it.harness;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * A test whose body runs in a forked JVM under the packaged agent, once on each JDK.
 *
 * <p>Tests with equal settings share a JVM, and so a ledger: use {@link Fork#unique()} arguments.
 * Each gets a new thread and a new instance of its class, which is closed afterwards if it is
 * {@link AutoCloseable}. JUnit's lifecycle methods and parameters do not reach the fork.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
@ExtendWith(ForkedTestExtension.class)
public @interface ForkedTest {
  /** Also run once without the agent. {@link Fork#guarded()} tells the runs apart. */
  boolean bothWays() default false;

  /** The agent's arguments. */
  String settings() default "";
}
