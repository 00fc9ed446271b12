/** {@code HttpURLConnection}. */
@NullMarked
package dev.holdfire.agent.integration.client.http.urlconnection;

import org.jspecify.annotations.NullMarked;
