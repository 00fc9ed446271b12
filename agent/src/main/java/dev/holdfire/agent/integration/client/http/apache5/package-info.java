/** Apache HttpClient 5, classic and async. */
@NullMarked
package dev.holdfire.agent.integration.client.http.apache5;

import org.jspecify.annotations.NullMarked;
