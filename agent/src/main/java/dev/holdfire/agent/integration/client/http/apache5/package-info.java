/** Apache HttpClient 5, classic and async. */
@BesideLibrary
@NullMarked
package dev.holdfire.agent.integration.client.http.apache5;

import dev.holdfire.agent.weave.hook.BesideLibrary;
import org.jspecify.annotations.NullMarked;
