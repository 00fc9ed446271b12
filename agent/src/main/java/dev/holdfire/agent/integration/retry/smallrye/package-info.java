/** SmallRye Fault Tolerance, which implements MicroProfile's and is what Quarkus uses. */
@NullMarked
package dev.holdfire.agent.integration.retry.smallrye;

import org.jspecify.annotations.NullMarked;
