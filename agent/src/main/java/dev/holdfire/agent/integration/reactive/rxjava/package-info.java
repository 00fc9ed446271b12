/** RxJava 3. */
@BesideLibrary
@NullMarked
package dev.holdfire.agent.integration.reactive.rxjava;

import dev.holdfire.agent.weave.hook.BesideLibrary;
import org.jspecify.annotations.NullMarked;
