/** Service SDKs inside a tool. */
@NullMarked
package dev.holdfire.agent.integration.client.service;

import org.jspecify.annotations.NullMarked;
