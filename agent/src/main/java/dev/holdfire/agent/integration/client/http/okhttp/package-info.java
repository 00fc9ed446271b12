/** OkHttp 4 and 5. */
@BesideLibrary
@NullMarked
package dev.holdfire.agent.integration.client.http.okhttp;

import dev.holdfire.agent.weave.hook.BesideLibrary;
import org.jspecify.annotations.NullMarked;
