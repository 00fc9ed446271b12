/** Apache HttpClient 4 and HttpAsyncClient. */
@NullMarked
package dev.holdfire.agent.integration.client.http.apache4;

import org.jspecify.annotations.NullMarked;
