/** Apache HttpClient 4 and HttpAsyncClient. */
@BesideLibrary
@NullMarked
package dev.holdfire.agent.integration.client.http.apache4;

import dev.holdfire.agent.weave.hook.BesideLibrary;
import org.jspecify.annotations.NullMarked;
