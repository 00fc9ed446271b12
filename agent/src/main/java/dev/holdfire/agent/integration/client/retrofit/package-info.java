/** Retrofit's {@code Call}, which is a lazy type: it does its work when it is executed. */
@BesideLibrary
@NullMarked
package dev.holdfire.agent.integration.client.retrofit;

import dev.holdfire.agent.weave.hook.BesideLibrary;
import org.jspecify.annotations.NullMarked;
