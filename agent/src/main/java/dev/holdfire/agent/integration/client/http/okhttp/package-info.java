/** OkHttp 4 and 5. */
@NullMarked
package dev.holdfire.agent.integration.client.http.okhttp;

import org.jspecify.annotations.NullMarked;
