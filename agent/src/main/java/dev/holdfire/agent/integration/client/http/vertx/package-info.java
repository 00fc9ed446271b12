/** Vert.x's HTTP client, which its WebClient, Quarkus and fabric8 use. */
@BesideLibrary
@NullMarked
package dev.holdfire.agent.integration.client.http.vertx;

import dev.holdfire.agent.weave.hook.BesideLibrary;
import org.jspecify.annotations.NullMarked;
