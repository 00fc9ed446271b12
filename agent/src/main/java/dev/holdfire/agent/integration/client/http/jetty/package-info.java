/** Jetty's HTTP client. */
@BesideLibrary
@NullMarked
package dev.holdfire.agent.integration.client.http.jetty;

import dev.holdfire.agent.weave.hook.BesideLibrary;
import org.jspecify.annotations.NullMarked;
