/** The JDK's {@code HttpClient}. */
@NullMarked
package dev.holdfire.agent.integration.client.http.jdk;

import org.jspecify.annotations.NullMarked;
